// Elementwise functions, reductions and products.

#pragma once

#include "selgen.hpp"
