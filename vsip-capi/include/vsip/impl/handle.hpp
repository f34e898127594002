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
// Such a block is copied to the heap when a program asks for it, since that may then outlive the view.

#pragma once

#include "dense.hpp"
#include "statement.hpp"

namespace vsip {
namespace impl {

namespace adl_barrier {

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
        if (block_ != nullptr) let_go(block_);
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
    // It is out of line, or compilers would warn of the block's use after a count that may delete it.
    __attribute__((noinline)) static void let_go(Block* block) { block->decrement_count(); }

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
    using Order = Either<D == 1, tuple<>, typename Block::order_type>;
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

    Affine<D, 1> places() const { return packed<Order>(this->shape()); }
    Place place() const { return storage().place(); }

    Value value(bool is_far) const {
        Value found = storage().read(region(places()), is_far);
        return found ? std::move(found) : uploaded<T>(*this, is_far);
    }

    void store(Value value) const {
        Affine<D, 1> const turned = permuted<Order>(this->shape()).then(packed(this->shape()));
        // A value in the order of memory replaces the whole, and waits for nothing.
        Value ordered =
            std::is_same<Order, tuple<>>::value ? nullptr : own(library::vsip_cxx_strided(value.get(), region(turned)));
        if (!storage().write(region(turned.shape), ordered ? ordered : value, true)) download<T>(value, *this);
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

    Light_block() = default;
    Light_block(Light_block const& /*other*/) noexcept {}
    Light_block& operator=(Light_block const&) = delete;
    ~Light_block() = default;

    T get(index_type i) const { return self().at(index_of(i)); }
    T get(index_type i, index_type j) const { return self().at(Index<D>(i, j)); }
    T get(index_type i, index_type j, index_type k) const { return self().at(Index<D>(i, j, k)); }

    void put(index_type i, T const& x) const { self().set(index_of(i), x); }
    void put(index_type i, index_type j, T const& x) const { self().set(Index<D>(i, j), x); }
    void put(index_type i, index_type j, index_type k, T const& x) const { self().set(Index<D>(i, j, k), x); }

    length_type size() const { return count(self().shape()); }
    length_type size(dimension_type dimensions, dimension_type d) const {
        require(d < dimensions && (dimensions == 1 || dimensions == D), "the block has no such dimension");
        return dimensions == 1 ? size() : self().shape()[d];
    }

    void increment_count() const { count_.fetch_add(1, std::memory_order_relaxed); }
    VSIP_IMPL_COLD void decrement_count() const {
        if (count_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete &self();
    }

  private:
    Self const& self() const { return static_cast<Self const&>(*this); }

    Index<D> index_of(index_type position) const {
        require_inside<1>(position, size());
        return index_at(position, Shape<D>(self().shape()));
    }

    mutable std::atomic<length_type> count_{1};
};

// The block that a view shows to the program.
template <typename Handle, typename = void>
struct Shown_block {
    static auto get(Handle const& handle) -> decltype(handle.block()) { return handle.block(); }
    template <typename Block>
    static void share(Block const& /*block*/) {}
};

template <typename Light>
class Shown_block<Light, typename Light::impl_is_light> {
  public:
    Shown_block() = default;
    Shown_block(Shown_block const&) = delete;
    Shown_block& operator=(Shown_block const&) = delete;
    ~Shown_block() {
        if (Light* const block = block_.load(std::memory_order_acquire)) block->decrement_count();
    }

    Light& get(Light const& handle) const {
        Light* block = block_.load(std::memory_order_acquire);
        if (block != nullptr) return *block;
        std::unique_ptr<Light> made(new Light(handle));
        return block_.compare_exchange_strong(block, made.get()) ? *made.release() : *block;
    }

    void share(Light const& block) {
        block.increment_count();
        block_.store(const_cast<Light*>(&block), std::memory_order_relaxed);
    }

  private:
    mutable std::atomic<Light*> block_{nullptr};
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

}  // namespace adl_barrier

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
    using type = Either<D == Block::dim, Block, Foreign<D, Block>>;
};

template <dimension_type D, typename Block>
using Handle = typename Handle_of<D, typename std::remove_const<Block>::type>::type;

}  // namespace impl
}  // namespace vsip
