// The block that stores its elements.

#pragma once

#include <atomic>
#include <utility>

#include "layout.hpp"
#include "local_map.hpp"
#include "storage.hpp"

namespace vsip {

enum user_storage_type {
    no_user_format = any_storage_format,
    array_format = array,
    interleaved_format = interleaved_complex,
    split_format = split_complex
};

template <dimension_type D, typename T, typename Order, typename Map>
class Dense : public impl::Dimensioned<D> {
    using Part = impl::Real<T>;
    using Parts = std::pair<Part*, Part*>;
    // A template for pointers, so that a literal 0 is a value.
    template <typename Word>
    using Whole_or_part = impl::If<std::is_same<Word, T>::value || std::is_same<Word, Part>::value>;

  public:
    using value_type = T;
    using reference_type = T&;
    using const_reference_type = T const&;
    using order_type = Order;
    using map_type = Map;
    using impl_layout = Layout<D, Order, dense>;
    static storage_format_type const storage_format = array;

    explicit Dense(Domain<D> const& domain, Map const& map = Map())
        : shape_(impl::shape_of(domain)), storage_(impl::count(shape_)), map_(map) {}

    Dense(Domain<D> const& domain, T const& value, Map const& map = Map()) : Dense(domain, map) {
        storage_.fill(value);
    }

    template <typename Word, Whole_or_part<Word> = 0>
    Dense(Domain<D> const& domain, Word* data, Map const& map = Map()) : Dense(domain, map) {
        bind(data);
    }

    template <typename Null, impl::If<std::is_same<Null, std::nullptr_t>::value> = 0>
    Dense(Domain<D> const& domain, Null /*data*/, Map const& map = Map())
        : Dense(domain, static_cast<T*>(nullptr), map) {}

    Dense(Domain<D> const& domain, Part* real, Part* imag, Map const& map = Map()) : Dense(domain, map) {
        bind(real, imag);
    }

    Dense(Domain<D> const& domain, Parts parts, Map const& map = Map())
        : Dense(domain, parts.first, parts.second, map) {}

    explicit Dense(impl::Value const& result)
        : shape_(impl::shape_of<D>(result)), storage_(result, impl::count(shape_)) {}

    Dense(Dense const&) = delete;
    Dense& operator=(Dense const&) = delete;
    virtual ~Dense() = default;

    VSIP_IMPL_INLINE T get(index_type i) const { return storage_.get(i); }
    VSIP_IMPL_INLINE T get(index_type i, index_type j) const { return get(impl_place(Index<D>(i, j))); }
    VSIP_IMPL_INLINE T get(index_type i, index_type j, index_type k) const {
        return get(impl_place(Index<D>(i, j, k)));
    }

    VSIP_IMPL_INLINE void put(index_type i, T const& value) { storage_.put(i, value); }
    VSIP_IMPL_INLINE void put(index_type i, index_type j, T const& value) { put(impl_place(Index<D>(i, j)), value); }
    VSIP_IMPL_INLINE void put(index_type i, index_type j, index_type k, T const& value) {
        put(impl_place(Index<D>(i, j, k)), value);
    }

    length_type size() const { return storage_.size(); }
    length_type size(dimension_type dimensions, dimension_type d) const {
        impl::require(d < dimensions && (dimensions == 1 || dimensions == D), "the block has no such dimension");
        return dimensions == 1 ? size() : shape_[d];
    }

    Map const& map() const { return map_; }

    void increment_count() const { count_.fetch_add(1, std::memory_order_relaxed); }
    void decrement_count() const {
        if (count_.fetch_sub(1, std::memory_order_acq_rel) == 1) destroy();
    }

    user_storage_type user_storage() const { return format_; }
    bool admitted() const { return storage_.is_admitted(); }
    void admit(bool update = true) { storage_.admit(update); }

    void release(bool update = true) {
        if (format_ != no_user_format) storage_.release(update);
    }

    template <typename... Pointers>
    void release(bool update, Pointers&... pointers) {
        release(update);
        find(pointers...);
    }

    void release(Parts& parts) { release(true, parts); }

    template <typename Word, Whole_or_part<Word> = 0>
    void find(Word*& data) const {
        impl::require(format_ != split_format, "a block of split complex data has two pointers");
        data = admitted() ? nullptr : reinterpret_cast<Word*>(storage_.user_arrays().first);
    }

    void find(Part*& real, Part*& imag) const {
        real = admitted() ? nullptr : storage_.user_arrays().first;
        imag = admitted() ? nullptr : storage_.user_arrays().second;
    }

    void find(Parts& parts) const { find(parts.first, parts.second); }

    template <typename Word, Whole_or_part<Word> = 0>
    void rebind(Word* data) {
        if (is_rebindable()) bind(data);
    }

    void rebind(Part* real, Part* imag) {
        if (is_rebindable()) bind(real, imag);
    }

    void rebind(Parts parts) { rebind(parts.first, parts.second); }
    void rebind(std::nullptr_t /*data*/) { rebind(static_cast<T*>(nullptr)); }

    // These change the size too.
    template <typename Word, Whole_or_part<Word> = 0>
    void rebind(Word* data, Domain<D> const& domain) {
        resize(domain);
        rebind(data);
    }

    void rebind(Part* real, Part* imag, Domain<D> const& domain) {
        resize(domain);
        rebind(real, imag);
    }

    void rebind(Parts parts, Domain<D> const& domain) { rebind(parts.first, parts.second, domain); }

    impl::Storage<T>& impl_storage() const { return storage_; }
    impl::Shape<D> const& impl_shape() const { return shape_; }

    VSIP_IMPL_INLINE index_type impl_unchecked_place(Index<D> const& index) const {
        index_type const line = index[Order::impl_axis(0)] * shape_[Order::impl_axis(1)] + index[Order::impl_axis(1)];
        return D == 2 ? line : line * shape_[Order::impl_axis(D - 1)] + index[Order::impl_axis(D - 1)];
    }

    VSIP_IMPL_INLINE index_type impl_place(Index<D> const& index) const {
        impl::require_inside(index, shape_);
        return impl_unchecked_place(index);
    }

  private:
    // It is out of line, or compilers would warn that a block on the stack may be deleted.
    VSIP_IMPL_COLD void destroy() const { delete this; }

    template <typename Word>
    void bind(Word* data) {
        format_ = std::is_same<Word, T>::value ? array_format : interleaved_format;
        storage_.bind({reinterpret_cast<Part*>(data), nullptr});
    }

    void bind(Part* real, Part* imag) {
        static_assert(is_complex<T>::value, "only complex data has two arrays");
        format_ = real != nullptr && imag == nullptr ? interleaved_format : split_format;
        storage_.bind({real, imag});
    }

    bool is_rebindable() const {
        impl::require(format_ == no_user_format || !admitted(), "a block must be released before it is rebound");
        return format_ != no_user_format;
    }

    void resize(Domain<D> const& domain) {
        if (!is_rebindable()) return;
        length_type const count = impl::count(impl::shape_of(domain));
        if (count != size()) storage_.resize(count);
        shape_ = impl::shape_of(domain);
    }

    impl::Shape<D> shape_;
    mutable impl::Storage<T> storage_;
    // The program or the view that made it has the first.
    mutable std::atomic<length_type> count_{1};
    user_storage_type format_ = no_user_format;
    Map map_;
};

template <dimension_type D, typename T, typename Order, typename Map>
storage_format_type const Dense<D, T, Order, Map>::storage_format;

}  // namespace vsip
