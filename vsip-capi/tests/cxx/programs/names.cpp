// A program's own names, types and operators stand beside the library's.

#include <sstream>
#include <vsip/map.hpp>
#include <vsip/signal.hpp>

#include "../check.hpp"

using namespace vsip;

typedef Vector<float> Reals;
typedef Vector<cscalar_f> Pairs;

// The headers have helpers of these names.
int conjugate(Pairs const& /*z*/) { return 1; }
int power(Pairs const& /*z*/) { return 2; }
int total(const_Vector<float> const& /*v*/) { return 3; }
template <typename T, typename Block>
int sum(const_Vector<T, Block> const& /*v*/) {
    return 4;
}
template <typename A, typename B>
int assign(A const& /*a*/, B const& /*b*/) {
    return 5;
}
template <dimension_type D>
int count(Index<D> const& /*index*/) {
    return 6;
}
template <typename T>
T sq(T /*x*/) {
    return 7;
}
template <typename A, typename B>
int eq(A /*a*/, B /*b*/) {
    return 8;
}
template <dimension_type D>
std::ostream& operator<<(std::ostream& out, Index<D> const& /*index*/) {
    return out << "own";
}

void own_functions() {
    Reals v(3, 1.f);
    Pairs z(3, 1.f);
    CHECK(conjugate(z * z) == 1 && power(z * z) == 2 && total(v) == 3 && sum(v) == 4 && sum(v(Domain<1>(2))) == 4);
    CHECK(assign(v, v + v) == 5 && count(Index<2>()) == 6 && sq(2.f) == 7 && eq(1, 2.) == 8 && vsip::sq(2.f) == 4);
    std::ostringstream text;
    text << Index<1>(1) << Domain<1>(2);
    CHECK(text.str() == "own(0, 1, 2)");
}

enum Colour { red, green };
enum { D = 3 };

struct Signal : Reals {
    Signal() : Reals(D) {}
    Map<> map;
};

struct Gain {
    float decibels;
};

Gain operator*(Gain gain, float times) { return {gain.decibels * times}; }

namespace vsip {
template <>
struct Promotion<Gain, float> {
    typedef Gain type;
};
}  // namespace vsip

float doubled(float x) { return 2 * x; }
double doubled(double x) { return 3 * x; }

void own_types() {
    CHECK(Signal().size() == 3);
    Vector<Colour> colours(3, red);
    colours(1) = green;
    CHECK(sumval(colours == green) == 1);
    Vector<Gain> gains(2, Gain{3});
    gains = gains * 2.f;
    CHECK(gains.get(1).decibels == 6);
    CHECK(unary<float>(doubled, Reals(1, 1.f)).get(0) == 2 &&
          unary<double>(doubled, Vector<double>(1, 1.)).get(0) == 3);
}

void mixed_scalars() {
    Pairs z(2, cscalar_f(1, 2));
    z(0) = z(1) / 2;
    EQUAL(z.get(0) * 2.0 - 1, Number(0, 2));
    EQUAL(z(1) + cscalar_d(1, 1), Number(2, 3));
    EQUAL((2 * Vector<cscalar_i>(1, cscalar_i(1, 2)) - 1).get(0), Number(1, 4));
}

void maps_in_place() {
    Matrix<float, Dense<2, float, row2_type, Map<Block_dist, Cyclic_dist> > > m(2, 3, Block_dist(1), Cyclic_dist(1, 4));
    Vector<float, Dense<1, float, row1_type, Map<> > > v(4, 2.f, processor_set(), Block_dist(1));
    Local_map const local = v.local().block().map();
    CHECK(m.size() == 6 && m.block().map().cyclic_contiguity(1) == 4 && sumval(v) == 8 && local.num_subblocks() == 1);
}

int main() {
    vsipl library;
    own_functions();
    own_types();
    mixed_scalars();
    maps_in_place();
    return finish();
}
