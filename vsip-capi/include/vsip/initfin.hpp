// The object that a program holds while it uses the library.

#pragma once

#include "impl/core.hpp"

namespace vsip {

// Any number may exist. The last to go frees the library's idle memory, and views that outlive it still work.
class vsipl {
  public:
    vsipl() { impl::library::vsip_cxx_start(); }
    vsipl(int& /*argc*/, char**& /*argv*/) : vsipl() {}
    vsipl(vsipl const&) = delete;
    vsipl& operator=(vsipl const&) = delete;
    ~vsipl() { impl::library::vsip_cxx_finish(); }
};

}  // namespace vsip
