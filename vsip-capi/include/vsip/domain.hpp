// `Index` and `Domain`.

#pragma once

#include "impl/core.hpp"
