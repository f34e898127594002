// `Tensor` and `const_Tensor`.

#pragma once

#include "impl/core.hpp"
