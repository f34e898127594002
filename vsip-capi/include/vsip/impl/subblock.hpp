// The blocks of subviews, which alias the block that they come from.

#pragma once

#include "handle.hpp"

namespace vsip {
namespace impl {

template <typename Handle>
struct Is_stored : std::false_type {};

template <dimension_type D, typename Block>
struct Is_stored<Stored<D, Block>> : std::true_type {};

// Some elements of `Base`. A `Dense` is seen with one dimension here, so that the map is an offset and strides.
template <dimension_type D, typename Base>
class Subblock : public Light_block<Subblock<D, Base>, D, typename Base::value_type> {
    using T = typename Base::value_type;

  public:
    using map_type = typename Base::map_type;
    static length_type const cost = Base::cost;
    static bool const has_memory = Base::has_memory;
    static bool const is_lazy = Base::is_lazy;

    Subblock(Base base, Affine<D, Base::dim> const& places) : base_(std::move(base)), places_(places) {}

    Base const& base() const { return base_; }
    Affine<D, Base::dim> const& places() const { return places_; }
    map_type const& map() const { return base_.map(); }
    Shape<D> const& shape() const { return places_.shape; }
    Place place() const { return base_.place(); }

    VSIP_IMPL_INLINE T at(Index<D> const& index) const { return base_.at(locate(index)); }
    VSIP_IMPL_INLINE void set(Index<D> const& index, T const& x) const { base_.set(locate(index), x); }
    VSIP_IMPL_INLINE T& element(Index<D> const& index) const { return base_.element(locate(index)); }

    // The block may have been rebound to fewer elements.
    bool is_open(bool is_written) const { return base_.is_open(is_written) && places_.stays_below(base_.shape()); }
    VSIP_IMPL_INLINE Either<has_memory, T&, T> peek(Index<D> const& index) const { return base_.peek(places_(index)); }

    Value value(bool is_far) const { return value(is_far, Is_stored<Base>()); }
    void store(Value value) const { store(std::move(value), Is_stored<Base>()); }

  private:
    VSIP_IMPL_INLINE Index<Base::dim> locate(Index<D> const& index) const {
        require_inside(index, places_.shape);
        return places_(index);
    }

    Value value(bool is_far, std::true_type /*is_stored*/) const {
        return base_.storage().takes_values() ? base_.storage().read(region(places_), is_far)
                                              : uploaded<T>(*this, is_far);
    }

    Value value(bool is_far, std::false_type /*is_stored*/) const {
        if (!is_lazy) return uploaded<T>(*this, is_far);
        library::Region const part = region(places_.then(packed(Shape<Base::dim>(base_.shape()))));
        return own(library::vsip_cxx_strided(base_.value(is_far).get(), part));
    }

    void store(Value value, std::true_type /*is_stored*/) const {
        if (!base_.storage().takes_values()) return download<T>(value, *this);
        base_.storage().write(region(places_), std::move(value), false);
    }

    void store(Value const& value, std::false_type /*is_stored*/) const { download<T>(value, *this); }

    Base base_;
    Affine<D, Base::dim> places_;
};

// The real or the imaginary parts of `Base`.
template <typename Base>
class Component : public Light_block<Component<Base>, Base::dim, Real<typename Base::value_type>> {
    using Pair = typename Base::value_type;
    using T = Real<Pair>;
    using At = Index<Base::dim>;
    static_assert(is_complex<Pair>::value, "only a complex view has real() and imag()");

  public:
    using map_type = typename Base::map_type;
    static length_type const cost = Base::cost;
    static bool const has_memory = Base::has_memory;
    static bool const is_lazy = Base::is_lazy && In_library<Pair>::value;

    Component(Base base, bool is_imaginary) : base_(std::move(base)), is_imaginary_(is_imaginary) {}

    Base const& base() const { return base_; }
    bool is_imaginary() const { return is_imaginary_; }
    map_type const& map() const { return base_.map(); }
    At shape() const { return base_.shape(); }
    Place place() const { return base_.place(); }

    VSIP_IMPL_INLINE T at(At const& index) const { return part(base_.at(index)); }

    VSIP_IMPL_INLINE void set(At const& index, T const& x) const {
        Pair const pair = base_.at(index);
        base_.set(index, is_imaginary_ ? Pair(pair.real(), x) : Pair(x, pair.imag()));
    }

    VSIP_IMPL_INLINE T& element(At const& index) const { return part(base_.element(index)); }

    bool is_open(bool is_written) const { return base_.is_open(is_written); }
    VSIP_IMPL_INLINE Either<has_memory, T&, T> peek(At const& index) const { return part(base_.peek(index)); }

    Value value(bool is_far) const {
        return In_library<Pair>::value ? apply_row(is_imaginary_ ? "im" : "re", base_.value(is_far))
                                       : uploaded<T>(*this, is_far);
    }

    void store(Value const& part) const {
        if (!is_lazy) return download<T>(part, *this);
        Value const rest = apply_row(is_imaginary_ ? "re" : "im", base_.value(library::vsip_cxx_lies_far(part.get())));
        base_.store(is_imaginary_ ? apply_row("complex", rest, part) : apply_row("complex", part, rest));
    }

  private:
    VSIP_IMPL_INLINE T& part(Pair& pair) const { return reinterpret_cast<T*>(&pair)[is_imaginary_ ? 1 : 0]; }
    VSIP_IMPL_INLINE T part(Pair&& pair) const { return is_imaginary_ ? pair.imag() : pair.real(); }

    Base base_;
    bool is_imaginary_;
};

// A subview of a subview has the type of a subview, so that recursive templates end.
template <dimension_type D, typename Base>
struct Part_of {
    using type = Subblock<D, Base>;

    static type make(Base const& base, Affine<D, Base::dim> const& places) { return type(base, places); }
};

template <dimension_type D, dimension_type K, typename Block>
struct Part_of<D, Stored<K, Block>> {
    using type = Subblock<D, Stored<1, Block>>;

    static type make(Stored<K, Block> const& whole, Affine<D, K> const& places) {
        return type(Stored<1, Block>(whole.block()), places.then(whole.places()));
    }
};

template <dimension_type D, dimension_type K, typename Base>
struct Part_of<D, Subblock<K, Base>> {
    using type = Subblock<D, Base>;

    static type make(Subblock<K, Base> const& part, Affine<D, K> const& places) {
        return type(part.base(), places.then(part.places()));
    }
};

template <dimension_type D, typename Base>
struct Part_of<D, Component<Base>> {
    using type = Component<typename Part_of<D, Base>::type>;

    static type make(Component<Base> const& parts, Affine<D, Base::dim> const& places) {
        return type(Part_of<D, Base>::make(parts.base(), places), parts.is_imaginary());
    }
};

}  // namespace impl
}  // namespace vsip
