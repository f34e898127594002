// `complex`, `polar`, `recttopolar` and `polartorect`.

#pragma once

#include "impl/core.hpp"
