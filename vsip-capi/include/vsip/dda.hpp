// Direct data access: a pointer to a block's elements, or to a copy of them in the layout that was asked for.

#pragma once

#include <memory>
#include <utility>

#include "impl/core.hpp"
#include "impl/memory.hpp"

namespace vsip {

// Whether its elements lie in memory.
template <typename Block>
struct supports_dda : impl::Truth<impl::Handle<get_block_layout<Block>::dim, Block>::has_memory> {};

namespace dda {

using sync_policy = unsigned;

sync_policy const in = 0x01;
sync_policy const out = 0x02;
sync_policy const inout = in | out;
sync_policy const copy = 0x04;

// In elements. It is 0 if the access needs no copy.
template <typename Layout, typename Block>
length_type required_buffer_size(Block const& block, bool forced_copy = false) {
    impl::Handle<Layout::dim, Block> const handle(block);
    using Wanted = impl::Wanted<Layout, Block>;
    return !forced_copy && Wanted::is_met_by(impl::memory_of(handle)) ? 0 : Wanted::buffer_size(handle.shape());
}

template <typename Block>
length_type required_buffer_size(Block const& block, bool forced_copy = false) {
    return dda::required_buffer_size<typename get_block_layout<Block>::type>(block, forced_copy);
}

// 0 if the access needs no copy.
template <typename Layout, typename Block>
int cost(Block const& block) {
    return dda::required_buffer_size<Layout>(block) == 0 ? 0 : 2;
}

template <typename Block>
int cost(Block const& block) {
    return dda::cost<typename get_block_layout<Block>::type>(block);
}

// Strides count elements, whatever the format. While it points into a block, statements on that block copy in and out
// of the same memory, and do not fuse.
template <typename Block, sync_policy Policy, typename Layout = typename get_block_layout<Block>::type>
class Data {
    static dimension_type const rank = Layout::dim;
    using T = typename Block::value_type;
    using Wanted = impl::Wanted<Layout, Block>;
    using Pointers = impl::Pointers<T, Wanted::format>;
    using Given = impl::Either<(Policy & out) != 0, Block, Block const>;
    static_assert((Policy & inout) != 0, "a policy needs `in` or `out`");

  public:
    using value_type = T;
    using layout_type = typename Wanted::layout_type;
    using ptr_type = typename Pointers::type;
    using const_ptr_type = typename Pointers::const_type;
    // Any block may be on a GPU.
    static int const ct_cost = 2;

    // Even for output the copy starts with the block's values, so that elements which are left alone keep them.
    explicit Data(Given& block, ptr_type buffer = ptr_type()) : handle_(block) {
        impl::Memory<rank, T> const memory = impl::memory_of(handle_);
        if ((Policy & copy) == 0 && Wanted::is_met_by(memory)) {
            places_ = memory.places;
            data_ = Pointers::within(memory.pin(pin_), 0);
            return;
        }
        places_ = Wanted::places(handle_.shape());
        length_type const size = Wanted::buffer_size(handle_.shape());
        data_ = buffer != ptr_type() ? buffer : Pointers::within(room_.allocate(size), size);
        load();
    }

    Data(Data const&) = delete;
    Data& operator=(Data const&) = delete;
    ~Data() { save(impl::Truth<(Policy & out) != 0>()); }

    void sync_in() {
        static_assert((Policy & in) != 0, "sync_in needs the policy `in`");
        load();
    }

    void sync_out() {
        static_assert((Policy & out) != 0, "sync_out needs the policy `out`");
        save(std::true_type());
    }

    ptr_type ptr() { return data_; }
    const_ptr_type ptr() const { return data_; }
    stride_type stride(dimension_type d) const { return places_.steps[dimension(d)][0]; }
    length_type size(dimension_type d) const { return places_.shape[dimension(d)]; }
    length_type size() const { return impl::count(places_.shape); }
    // In bytes, with any padding.
    length_type storage_size() const { return Wanted::buffer_size(places_.shape) * sizeof(T); }
    int cost() const { return pin_ ? 0 : 2; }

  private:
    static dimension_type dimension(dimension_type d) {
        impl::require(d < rank, "the data has no such dimension");
        return d;
    }

    impl::Raw<rank, T, ptr_type> buffer() const { return {data_, places_}; }

    void load() {
        if (!pin_) impl::assign(buffer(), handle_);
    }

    void save(std::true_type /*is_output*/) {
        if (!pin_) impl::assign(handle_, buffer());
    }
    void save(std::false_type /*is_output*/) {}

    impl::Handle<rank, Block> handle_;
    impl::Pin pin_;
    impl::Aligned_room<T> room_;
    impl::Affine<rank, 1> places_;
    ptr_type data_ = ptr_type();
};

template <typename Block, sync_policy Policy, typename Layout>
int const Data<Block, Policy, Layout>::ct_cost;

}  // namespace dda
}  // namespace vsip
