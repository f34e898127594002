// `Matrix` and `const_Matrix`.

#pragma once

#include "impl/core.hpp"
