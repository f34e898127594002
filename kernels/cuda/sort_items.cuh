// The items that a sort moves: unsigned keys with the order of the elements, and for an argsort
// their indices.
//
// Equal items are indistinguishable, so any algorithm is stable, and a row can be padded with items
// that have every bit set.
#pragma once
#include "types.cuh"

template <typename T, typename Key>
struct Keys {
    static constexpr Key SIGN = Key(1) << (8 * sizeof(Key) - 1);

    static Key encode(T x) {
        if constexpr (Limits<T>::IS_FLOAT) {
            const Key bits = bit_cast<Key>(x);
            return x != x ? ~Key(0) : bits & SIGN ? ~bits : bits | SIGN;
        } else {
            return Key(x) - Key(Limits<T>::lowest());
        }
    }

    static T decode(Key key) {
        if constexpr (Limits<T>::IS_FLOAT) {
            return bit_cast<T>(key & SIGN ? key ^ SIGN : ~key);
        } else {
            return T(key + Key(Limits<T>::lowest()));
        }
    }

    // The mean of two keys' elements. That of an element and itself is exact.
    static T midpoint(Key low, Key high) {
        if constexpr (Limits<T>::IS_FLOAT) {
            const T a = decode(low), b = decode(high);
            return isfinite(a + b) ? (a + b) * T(0.5) : a * T(0.5) + b * T(0.5);
        } else {
            return decode(low + (high - low) / 2);
        }
    }
};

template <typename T, typename Key, bool GIVES_INDICES>
struct Items {
    using Item = Key;

    static Item last() { return ~Key(0); }
    static Item of(T x, u32) { return Keys<T, Key>::encode(x); }
    static Key key_of(Item item) { return item; }
    static T given(Item item) { return Keys<T, Key>::decode(item); }
};

template <typename T>
struct Items<T, u32, true> {
    using Item = u64;

    static Item last() { return ~0ull; }
    static Item of(T x, u32 index) { return u64(Keys<T, u32>::encode(x)) << 32 | index; }
    static u32 key_of(Item item) { return item >> 32; }
    static u32 given(Item item) { return u32(item); }
};

template <typename T>
struct Items<T, u64, true> {
    // In words, so that it needs no padding.
    struct Item {
        u32 high, low, index;

        u64 key() const { return u64(high) << 32 | low; }
        bool operator<(Item other) const {
            return (key() < other.key()) | ((key() == other.key()) & (index < other.index));
        }
    };

    static Item last() { return {~0u, ~0u, ~0u}; }
    static Item of(T x, u32 index) {
        const u64 key = Keys<T, u64>::encode(x);
        return {u32(key >> 32), u32(key), index};
    }
    static u64 key_of(Item item) { return item.key(); }
    static u32 given(Item item) { return item.index; }
};
