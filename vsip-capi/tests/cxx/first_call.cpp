// The library may first be called before any block exists.

#include <vsip/signal.hpp>

#include "check.hpp"

int main() {
    vsip::vsipl library;
    EQUAL(vsip::freqswap(vsip::ramp(0, 1, 5)).get(0), 2);
    return finish();
}
