// The basic types and constants, and `computation_error`.

#pragma once

#include "impl/core.hpp"
