// `Layout` and `get_block_layout`.

#pragma once

#include "impl/core.hpp"
