// A *handle* keeps a block alive, and gives every kind of block one interface:
//
//   dim, value_type, shape()
//   at(index), set(index, x)     one element
//   peek(index)                  the same with no checks, while the handle `is_open(is_written)`
//   element(index)               a reference to it, if the handle `has_memory`
//   value(is_far), store(value)  all the elements, through the library
//   place(), cost                where they are, and roughly the additions that each takes
//   is_lazy                      whether a part of its value costs only that part
//
// Subviews and expressions are light, so their blocks are their own handles, and views hold them by value.

#pragma once

#include "dense.hpp"
#include "statement.hpp"

namespace vsip {
namespace impl {

// Marks a block that a view has allocated, whose first count is that view's.
struct Adopted {};

template <dimension_type D, typename Block>
class Counted : public Dimensioned<D> {
  public:
    using value_type = typename Block::value_type;
    using map_type = typename Block::map_type;
    static length_type const cost = 1;

    explicit Counted(Block const& block) : block_(const_cast<Block*>(&block)) { block_->increment_count(); }
    Counted(Adopted /*tag*/, Block* block) : block_(block) {}
    Counted(Counted const& other) : Counted(*other.block_) {}
    Counted(Counted&& other) noexcept : block_(other.block_) { other.block_ = nullptr; }
    Counted& operator=(Counted const&) = delete;
    ~Counted() {
        if (block_ != nullptr) block_->decrement_count();
    }

    VSIP_IMPL_INLINE Block& block() const { return *block_; }
    map_type const& map() const { return block_->map(); }

    VSIP_IMPL_INLINE value_type at(Index<1> const& i) const { return block_->get(i[0]); }
    VSIP_IMPL_INLINE value_type at(Index<2> const& i) const { return block_->get(i[0], i[1]); }
    VSIP_IMPL_INLINE value_type at(Index<3> const& i) const { return block_->get(i[0], i[1], i[2]); }
    VSIP_IMPL_INLINE void set(Index<1> const& i, value_type const& x) const { block_->put(i[0], x); }
    VSIP_IMPL_INLINE void set(Index<2> const& i, value_type const& x) const { block_->put(i[0], i[1], x); }
    VSIP_IMPL_INLINE void set(Index<3> const& i, value_type const& x) const { block_->put(i[0], i[1], i[2], x); }

    VSIP_IMPL_INLINE Shape<D> shape() const {
        Shape<D> lengths;
        for (dimension_type d = 0; d < D; ++d) lengths[d] = block_->size(D, d);
        return lengths;
    }

  private:
    Block* block_;
};

// A block that the program defines, which has only `get` and `put`.
template <dimension_type D, typename Block>
struct Foreign : Counted<D, Block> {
    using T = typename Block::value_type;
    static bool const has_memory = false;
    static bool const is_lazy = false;

    using Counted<D, Block>::Counted;

    bool is_open(bool /*is_written*/) const { return false; }
    T peek(Index<D> const& index) const { return this->at(index); }
    Place place() const { return nowhere; }
    Value value(bool is_far) const { return uploaded<T>(*this, is_far); }
    void store(Value const& value) const { download<T>(value, *this); }
};

// A `Dense`, seen with its own dimensions or with one.
template <dimension_type D, typename Block>
struct Stored : Counted<D, Block> {
    using T = typename Block::value_type;
    static_assert(D == 1 || D == Block::dim, "the view and its block have different numbers of dimensions");
    static bool const has_memory = true;
    static bool const is_lazy = true;

    using Counted<D, Block>::Counted;

    VSIP_IMPL_INLINE Storage<T>& storage() const { return this->block().impl_storage(); }
    VSIP_IMPL_INLINE T& element(Index<1> const& index) const { return storage().element(index[0]); }

    template <dimension_type E>
    VSIP_IMPL_INLINE T& element(Index<E> const& index) const {
        return storage().element(this->block().impl_place(index));
    }

    bool is_open(bool is_written) const { return storage().lent(is_written) > 0; }
    VSIP_IMPL_INLINE T& peek(Index<1> const& index) const { return storage().elements()[index[0]]; }

    template <dimension_type E>
    VSIP_IMPL_INLINE T& peek(Index<E> const& index) const {
        return storage().elements()[this->block().impl_unchecked_place(index)];
    }

    Affine<D, 1> places() const { return packed<typename Block::order_type>(this->shape()); }
    Place place() const { return storage().place(); }

    Value value(bool is_far) const {
        return storage().takes_values() ? storage().read(region(places()), is_far) : uploaded<T>(*this, is_far);
    }

    void store(Value value) const {
        if (!storage().takes_values()) return download<T>(value, *this);
        // A value in the order of memory replaces the whole, and waits for nothing.
        if (D > 1 && !std::is_same<typename Block::order_type, tuple<>>::value) {
            Affine<D, 1> const turned = permuted<typename Block::order_type>(this->shape()).then(packed(this->shape()));
            value = own(library::vsip_cxx_strided(value.get(), region(turned)));
            return storage().write(region(turned.shape), std::move(value), true);
        }
        storage().write(region(places()), std::move(value), true);
    }
};

// Gives a light handle the standard's interface of a block.
template <typename Self, dimension_type D, typename T>
class Light_block : public Dimensioned<D> {
  public:
    using value_type = T;
    using reference_type = T&;
    using const_reference_type = T const&;
    using impl_layout = Layout<D, tuple<>, any_packing>;
    using impl_is_light = void;

    template <typename... Steps>
    T get(Steps... steps) const {
        return self().at(Index<D>(index_type(steps)...));
    }

    void put(index_type i, T const& x) const { self().set(Index<D>(i), x); }
    void put(index_type i, index_type j, T const& x) const { self().set(Index<D>(i, j), x); }
    void put(index_type i, index_type j, index_type k, T const& x) const { self().set(Index<D>(i, j, k), x); }

    length_type size() const { return count(self().shape()); }
    length_type size(dimension_type dimensions, dimension_type d) const {
        require(d < dimensions && (dimensions == 1 || dimensions == D), "the block has no such dimension");
        return dimensions == 1 ? size() : self().shape()[d];
    }

    void increment_count() const {}
    void decrement_count() const {}
    Self& block() const { return const_cast<Self&>(self()); }

  private:
    Self const& self() const { return static_cast<Self const&>(*this); }
};

// One that computes its elements.
template <typename Self, dimension_type D, typename T>
struct Computed_block : Light_block<Self, D, T> {
    using map_type = Local_map;
    static bool const has_memory = false;

    Local_map const& map() const {
        static Local_map const local = Local_map();
        return local;
    }
};

template <dimension_type D, typename Block, typename = void>
struct Handle_of {
    using type = Foreign<D, Block>;
};

template <dimension_type D, dimension_type E, typename T, typename Order, typename Map>
struct Handle_of<D, Dense<E, T, Order, Map>, void> {
    using type = Stored<D, Dense<E, T, Order, Map>>;
};

template <dimension_type D, typename Block>
struct Handle_of<D, Block, typename Block::impl_is_light> {
    using type = Block;
};

template <dimension_type D, typename Block>
using Handle = typename Handle_of<D, typename std::remove_const<Block>::type>::type;

}  // namespace impl
}  // namespace vsip
