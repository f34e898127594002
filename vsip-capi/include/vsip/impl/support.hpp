// The standard's basic types and constants, and how errors leave the library.

#pragma once

#include <complex>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <string>

#define VSIP_MAX_DIMENSION 3
#define VSIP_NOTHROW noexcept
// C++17 has no lists of exceptions.
#define VSIP_THROW(exceptions)
#if defined __cpp_exceptions || defined __EXCEPTIONS
    #define VSIP_HAS_EXCEPTIONS 1
#else
    #define VSIP_HAS_EXCEPTIONS 0
#endif

// Keeps a rare path out of the loops that call it.
#define VSIP_IMPL_COLD __attribute__((cold, noinline))
// For the few layers between a view and a load or a store.
#define VSIP_IMPL_INLINE __attribute__((always_inline)) inline

// The standard has this in its namespace, and programs also use it as a macro.
using VSIP_DEFAULT_VALUE_TYPE = float;
#define VSIP_DEFAULT_VALUE_TYPE VSIP_DEFAULT_VALUE_TYPE

namespace vsip {

using ::VSIP_DEFAULT_VALUE_TYPE;
using std::complex;

using scalar_f = float;
using scalar_d = double;
using scalar_i = int;
using cscalar_f = complex<scalar_f>;
using cscalar_d = complex<scalar_d>;
using cscalar_i = complex<scalar_i>;

using dimension_type = unsigned;
using index_type = std::size_t;
using length_type = index_type;
using index_difference_type = std::ptrdiff_t;
using stride_type = std::ptrdiff_t;
using stride_scalar_type = std::size_t;

enum whole_domain_type { whole_domain };

// An order of the dimensions in memory, slowest first.
template <dimension_type Dim0 = 0, dimension_type Dim1 = 1, dimension_type Dim2 = 2>
struct tuple {
    static constexpr dimension_type impl_axis(dimension_type place) {
        return place == 0 ? Dim0 : place == 1 ? Dim1 : Dim2;
    }
};

using row1_type = tuple<0, 1, 2>;
using row2_type = tuple<0, 1, 2>;
using row3_type = tuple<0, 1, 2>;
using col1_type = tuple<0, 1, 2>;
using col2_type = tuple<1, 0, 2>;
using col3_type = tuple<2, 1, 0>;

dimension_type const row = 0;
dimension_type const col = 1;
dimension_type const dim0 = 0;
dimension_type const dim1 = 1;
dimension_type const dim2 = 2;

enum return_mechanism_type { by_value, by_reference };

class computation_error : public std::runtime_error {
  public:
    explicit computation_error(std::string const& cause) : std::runtime_error(cause) {}
};

namespace impl {

// Without exceptions, it ends the program as the C interface does.
template <typename Exception>
[[noreturn]] VSIP_IMPL_COLD void raise(Exception const& exception) {
#if VSIP_HAS_EXCEPTIONS
    throw exception;
#else
    (void)std::fprintf(stderr, "%s\n", exception.what());
    std::exit(1);
#endif
}

[[noreturn]] VSIP_IMPL_COLD inline void misuse(std::string const& cause) {
    raise(std::invalid_argument("vsip: " + cause));
}

inline void require(bool holds, char const* cause) {
    if (!holds) misuse(cause);
}

// Gives a class its `dim`, with the definition that C++11 needs where a program binds that to a reference.
template <dimension_type D>
struct Dimensioned {
    static dimension_type const dim = D;
};

template <dimension_type D>
dimension_type const Dimensioned<D>::dim;

}  // namespace impl
}  // namespace vsip
