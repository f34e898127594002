// The simplest program of VSIPL++.

#include <iostream>
#include <vsip/initfin.hpp>
#include <vsip/vector.hpp>

int main() {
    vsip::vsipl library;
    vsip::Vector<float> B(4, 0.3f), C(4, 0.2f), A(4);
    A = B * 3.4f + C;
    std::cout << A << '\n';
}
