// `Vector` and `const_Vector`.

#pragma once

#include "impl/core.hpp"
