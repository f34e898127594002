// What every header gives, since programs count on it from whichever they include.

#pragma once

#include "elementwise.hpp"
#include "output.hpp"
#include "reductions.hpp"
