// Elementwise functions, reductions and products.

#pragma once

#include "impl/products.hpp"
