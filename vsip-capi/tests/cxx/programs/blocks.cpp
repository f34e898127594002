// User storage, blocks that a program defines, direct data access, serialization and maps.

#include <vsip/map.hpp>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>
#include <vsip/serialization.hpp>

#include "../check.hpp"

using namespace vsip;

static void user_storage(length_type n) {
    std::vector<float> data(2 * n, 1.f), other(n, 5.f);
    Dense<2, float, col2_type> block(Domain<2>(2, n), data.data());
    Matrix<float, Dense<2, float, col2_type> > m(block);
    CHECK(!block.admitted() && block.user_storage() == array_format);
    MISUSE("released", m.get(0, 0));
    MISUSE("released", m += 1);
    data[3] = 4;
    block.admit();
    Vector<float> const pending = m.row(1) * 2.f;
    m.row(0) = 7;
    block.admit();
    float* found = data.data();
    block.find(found);
    CHECK(found == nullptr);
    MISUSE("must be released", block.rebind(other.data()));
    block.release(true, found);
    CHECK(found == data.data() && data[2] == 7 && data[3] == 4);
    data[3] = -1;
    CHECK(pending.get(1) == 8);

    block.rebind(other.data(), Domain<2>(n, 1));
    block.admit(false);
    CHECK(m.size(0) == n && sumval(m) == 5 * float(n));
    m = 0;
    block.release(false);
    CHECK(other[0] == 5);
    block.admit(false);
    m = 3;
    block.release();
    CHECK(other[n - 1] == 3);
    block.rebind(nullptr);
    MISUSE("null pointer", block.admit());

    Dense<1> own(n, 0);
    own.release(true, found);
    CHECK(own.admitted() && found == nullptr && own.user_storage() == no_user_format && own.get(0) == 0);
}

template <typename T>
static void complex_storage(length_type n) {
    std::vector<T> re(2 * n, 1), im(n, 2);
    std::vector<complex<T> > whole(n, complex<T>(3, 4));
    Dense<1, complex<T> > block(n, re.data(), im.data());
    Vector<complex<T> > z(block);
    block.admit();
    z.imag() += z.real();
    std::pair<T*, T*> parts;
    block.release(true, parts);
    CHECK(block.user_storage() == split_format && parts.second == im.data() && re[n - 1] == 1 && im[n - 1] == 3);
    block.rebind(re.data());
    block.admit();
    z *= complex<T>(0, 1);
    block.release(true, parts.first, parts.second);
    CHECK(block.user_storage() == interleaved_format && parts.second == nullptr && re[2] == -1 && re[2 * n - 1] == 1);
    block.rebind(whole.data());
    block.admit();
    CHECK(block.user_storage() == array_format && z.get(n - 1) == complex<T>(3, 4));
}

// It has only what the standard asks of a block.
template <typename T>
class Plain_block {
  public:
    typedef T value_type;
    typedef T& reference_type;
    typedef T const& const_reference_type;
    typedef Local_map map_type;

    Plain_block(Domain<2> const& domain, Local_map const& /*map*/) : domain_(domain), data_(domain.size()) {}

    T get(index_type i, index_type j) const { return data_.at(i * size(2, 1) + j); }
    void put(index_type i, index_type j, T x) { data_.at(i * size(2, 1) + j) = x; }
    length_type size() const { return domain_.size(); }
    length_type size(dimension_type /*dimensions*/, dimension_type d) const { return domain_[d].size(); }
    Local_map const& map() const { return map_; }
    void increment_count() { ++count_; }
    void decrement_count() {
        if (--count_ == 0) delete this;
    }

  private:
    Domain<2> domain_;
    std::vector<T> data_;
    Local_map map_;
    int count_ = 1;
};

struct Pixel {
    int red, green, blue;
};

static void programs_blocks(length_type n) {
    typedef Matrix<cscalar_f, Plain_block<cscalar_f> > Own;
    Matrix<cscalar_f> const plain = randomised(Matrix<cscalar_f>(3, n));
    Own own = plain * 2.f;
    own.row(1).real() = own.row(2).imag() + plain.row(0).real();
    own(0, 0) = own(0, 1);
    own(0, 0) += own(0, 2) * 2.f;
    own.real()(2, 0) = std::abs(own(2, 1));
    Numbers expected = numbers_of(plain * 2.f);
    EACH (k, n) expected[n + k].real(float(expected[2 * n + k].imag()) + plain.get(0, k).real());
    expected[0] = expected[1] + 2.0 * expected[2];
    expected[2 * n].real(std::abs(expected[2 * n + 1]));
    ALL_CLOSE(Matrix<cscalar_f>(own + 0.f), expected, 1e-6);
    dda::Data<Plain_block<cscalar_f>, dda::in> data(own.block());
    CHECK(data.ptr()[n + 1] == own(1, 1) && data.cost() > 0 && !supports_dda<Plain_block<int> >::value);

    Pixel const grey = {1, 2, 3};
    Vector<Pixel> pixels(n, grey);
    pixels(1).green = 9;
    pixels(Domain<1>(2, 1, 2)) = pixels(Domain<1>(2));
    CHECK(pixels.get(3).green == 9 && pixels.get(2).green == 2);
}

static void direct_access(length_type n) {
    typedef Matrix<cscalar_f> View;
    View m = randomised(View(3, n));
    Numbers expected = numbers_of(m);
    {
        dda::Data<View::block_type, dda::inout> data(m.block());
        CHECK(data.size() == 3 * n && data.stride(0) == stride_type(n) && data.storage_size() == 24 * n);
        cscalar_f* const first = data.ptr();
        Vector<cscalar_f> const before = m.row(0) * 1.f;
        first[1] = 5;
        data.sync_out();
        CHECK(m.get(0, 1) == 5.f && number(before.get(1)) == expected[1]);
        m *= 2.f;
        data.sync_in();
        CHECK(first[1] == 10.f);
    }
    {
        // Two writers of disjoint parts, while a third part is assigned.
        dda::Data<View::row_type::realview_type::block_type, dda::out> re(m.row(1).real().block());
        dda::Data<View::row_type::imagview_type::block_type, dda::out | dda::copy> im(m.row(1).imag().block());
        m.row(2) = 1;
        EACH (k, n) re.ptr()[k * re.stride(0)] = float(k), im.ptr()[k * im.stride(0)] = -1;
    }
    CHECK(m.get(1, n - 1) == cscalar_f(float(n - 1), -1) && m.get(2, 0) == 1.f && m.get(0, 1) == 10.f);

    typedef Layout<2, col2_type, aligned_32, split_complex> Split;
    CHECK(dda::required_buffer_size<Split>(m.block()) == 8 * n && dda::required_buffer_size(m.block(), true) == 3 * n);
    expected = numbers_of(m);
    {
        dda::Data<View::block_type, dda::inout, Split> data(m.block());
        CHECK(data.stride(0) == 1 && data.stride(1) == 8 && std::uintptr_t(data.ptr().second) % 32 == 0);
        EQUAL(data.ptr().second[8 * 2 + 1], expected[n + 2].imag());
        data.ptr().first[2] = 7;
        expected[2 * n].real(7);
    }
    ALL_CLOSE(m, expected, 0);

    std::vector<float> buffer(6 * n);
    auto const sum = m + m;
    dda::Data<decltype(sum)::block_type, dda::in, Layout<2, row2_type, dense, interleaved_complex> > data(
        sum.block(), buffer.data());
    CHECK(data.ptr() == buffer.data() && buffer[2] == 20 && dda::cost(sum.block()) > 0);
}

static void descriptions() {
    namespace s = serialization;
    std::vector<float> data(12);
    Dense<2, float, col2_type> block(Domain<2>(3, 4), data.data());
    s::Descriptor info;
    s::describe_user_storage(block, info);
    CHECK(info.dimensions == 2 && info.size[1] == 4 && info.stride[1] == 3 && info.storage_size == 48 &&
          info.storage_format == array);
    CHECK(s::is_compatible<Dense<2, float, col2_type> >(info) && !s::is_compatible<Dense<2> >(info));
    CHECK(!s::is_compatible<Dense<2, int, col2_type> >(info) && !s::is_compatible<Dense<1> >(info));
    block.admit();
    s::describe_data(dda::Data<Dense<2, float, col2_type>, dda::in, Layout<2, row2_type, dense> >(block), info);
    CHECK(s::is_compatible<Dense<2> >(info) && info.value_type == s::type_info<float>::value);
}

static void maps() {
    typedef Map<Block_dist, Cyclic_dist> Rows;
    typedef Matrix<float, Dense<2, float, row2_type, Rows> > Spread;
    Rows const map(processor_set(), num_processors(), Cyclic_dist(1, 4));
    Spread m(4, 6, 1.f, map);
    Vector<float, Dense<1, float, row1_type, Replicated_map<1> > > weights(6, 2.f, Replicated_map<1>());
    Spread::local_type own = m.local();
    own = vmmul<row>(weights.local(), own);
    CHECK(sumval(m) == 48 && m.block().map().distribution(1) == cyclic &&
          m.row(0).block().map().cyclic_contiguity(1) == 4);
    CHECK(map.subblock() == 0 && map.subblock(1) == no_subblock && map.processor_set().get(0) == local_processor());
    CHECK(map.processor_end(0) - map.processor_begin(0) == 1 && num_subblocks(m) == 1 &&
          num_patches(m, subblock(m)) == 1);
    CHECK(global_domain(m) == Domain<2>(4, 6) && local_domain(m, 0, 0) == subblock_domain(m) &&
          subblock_domain(m, no_subblock).size() == 0);
    CHECK(global_from_local_index(m, 1, 5) == 5 && local_from_global_index(m, Index<2>(1, 2)) == Index<2>(1, 2));
    CHECK(global_from_local_index(weights, 0, 3) == 3 && patch_from_global_index(m, Index<2>(1, 2)) == 0);
}

int main() {
    vsipl library;
    for (length_type n : {4, 100, 5000}) {
        user_storage(n);
        complex_storage<float>(n);
        complex_storage<int>(n);
        programs_blocks(n);
        direct_access(n);
    }
    descriptions();
    maps();
    return finish();
}
