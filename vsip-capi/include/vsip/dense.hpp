// `Dense`, the block that stores its elements.

#pragma once

#include "impl/core.hpp"
