// Locals: the buffers in shared memory that the phases of a kernel pass to each other.
//
// A block holds a few tiles of each local, one to a *slot*. A stage computes indices as if the
// local were whole, and its span moves them from the tile's own place to the slot.
#pragma once
#include "span.cuh"

extern __shared__ uint4 shared_memory[];

// Waits for all the threads that share the locals.
inline void synchronize_phases() {
    if constexpr (CLUSTER == 1) {
        __syncthreads();
    } else {
        asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
    }
}

// It starts OFFSET bytes into shared memory, and has LEN elements in each slot, or in all if it is
// circular.
//
// In a CLUSTER of several blocks, each holds an equal run of the one slot. A GAP after every PERIOD
// elements then spreads the reads of a transpose over the banks.
template <typename T, int OFFSET, int LEN = 0, int PERIOD = 0, int GAP = 0>
struct Local {
    T& operator[](int index) const {
        T* const own = reinterpret_cast<T*>(shared_memory + OFFSET / sizeof(uint4));
        if constexpr (PERIOD == 0) {
            return own[index];
        } else {
            const u32 block = u32(index) / (LEN / CLUSTER), within = u32(index) % (LEN / CLUSTER);
            T* element = own + within + within / PERIOD * GAP;
            asm("mapa.u64 %0, %0, %1;" : "+l"(element) : "r"(block));
            return *element;
        }
    }
};

// A span that can also reach locals, in a stage with STAGE_LEN flat indices to a tile. Every VECTOR
// lanes start at a multiple of that number, and lie in the slots even if some are missing.
template <typename Base, int STAGE_LEN, int VECTOR>
struct TileSpan : Base {
    using Base::LANES, Base::RUN_LEN, Base::load, Base::store;

    // For each run: its flat index if the slots were the first tiles, and its slot less its tile.
    int positions[LANES / RUN_LEN] = {};
    Index shifts[LANES / RUN_LEN] = {};

    template <typename T, int OFFSET, int LEN, int... REST>
    int in_slot(Local<T, OFFSET, LEN, REST...>, int lane, Index offset) const {
        if constexpr (LEN > 1) return offset + shifts[lane / RUN_LEN] * LEN;
        // A tile's only element needs no layout, and often serves a whole run.
        const bool is_in_one_tile = VECTOR == RUN_LEN && STAGE_LEN % RUN_LEN == 0;
        return u32(position(is_in_one_tile ? lane - lane % RUN_LEN : lane)) / STAGE_LEN;
    }

    template <typename T, int OFFSET, int LEN, int... REST, typename AccessLayout>
    __forceinline__ Lanes<T, LANES> load(Local<T, OFFSET, LEN, REST...> local,
                                         const AccessLayout& layout) const {
        Lanes<T, LANES> values;
        UNROLL for (int lane = 0; lane < LANES; ++lane)
            values[lane] = local[in_slot(local, lane, this->offset_of(layout, lane))];
        return values;
    }

    template <typename T, int OFFSET, int LEN, int... REST, typename AccessLayout>
    __forceinline__ void store(Local<T, OFFSET, LEN, REST...> local, const AccessLayout& layout,
                               const Lanes<T, LANES>& values) const {
        UNROLL for (int lane = 0; lane < LANES; ++lane) {
            if (!this->has(lane)) continue;
            local[in_slot(local, lane, this->offset_of(layout, lane))] = values[lane];
        }
    }

    // A dense layout keeps to its tiles only if it has the stage's own indices.
    template <typename T, int OFFSET, int LEN, int... REST>
    __forceinline__ Lanes<T, LANES> load(Local<T, OFFSET, LEN, REST...> local, const Dense&) const {
        Lanes<Chunk<T, VECTOR>, LANES / VECTOR> vectors;
        UNROLL for (int lane = 0; lane < LANES; lane += VECTOR)
            vectors[lane / VECTOR] = vector<T>(local, lane);
        return bit_cast<Lanes<T, LANES>>(vectors);
    }

    template <typename T, int OFFSET, int LEN, int... REST>
    __forceinline__ void store(Local<T, OFFSET, LEN, REST...> local, const Dense&,
                               const Lanes<T, LANES>& values) const {
        const auto vectors = bit_cast<Lanes<Chunk<T, VECTOR>, LANES / VECTOR>>(values);
        UNROLL for (int lane = 0; lane < LANES; lane += VECTOR) {
            if (this->has(lane)) vector<T>(local, lane) = vectors[lane / VECTOR];
        }
    }

   private:
    int position(int lane) const {
        return positions[lane / RUN_LEN] + (this->has(lane) ? lane % RUN_LEN : 0);
    }

    template <typename T, typename AnyLocal>
    __forceinline__ Chunk<T, VECTOR>& vector(AnyLocal local, int lane) const {
        return reinterpret_cast<Chunk<T, VECTOR>&>(local[position(lane)]);
    }
};

// A span that reaches locals which are circular buffers, each of a power of two. Every VECTOR lanes
// start at a multiple of that number. A missing lane may load a value that was never stored.
template <typename Base, int VECTOR>
struct CircularSpan : Base {
    using Base::LANES, Base::load, Base::store;

    template <typename T, int OFFSET, int LEN>
    int in_slot(Local<T, OFFSET, LEN>, int, Index offset) const {
        return offset & (LEN - 1);
    }

    template <typename T, int OFFSET, int LEN, typename AccessLayout>
    __forceinline__ Lanes<T, LANES> load(Local<T, OFFSET, LEN> local,
                                         const AccessLayout& layout) const {
        Lanes<T, LANES> values;
        UNROLL for (int lane = 0; lane < LANES; ++lane)
            values[lane] = element(local, layout, lane);
        return values;
    }

    template <typename T, int OFFSET, int LEN, typename AccessLayout>
    __forceinline__ void store(Local<T, OFFSET, LEN> local, const AccessLayout& layout,
                               const Lanes<T, LANES>& values) const {
        UNROLL for (int lane = 0; lane < LANES; ++lane) {
            if (this->has(lane)) element(local, layout, lane) = values[lane];
        }
    }

    // A dense store fills the whole local, so it has the stage's own indices.
    template <typename T, int OFFSET, int LEN>
    __forceinline__ void store(Local<T, OFFSET, LEN> local, const Dense&,
                               const Lanes<T, LANES>& values) const {
        const auto vectors = bit_cast<Lanes<Chunk<T, VECTOR>, LANES / VECTOR>>(values);
        UNROLL for (int lane = 0; lane < LANES; lane += VECTOR) {
            if (!this->has(lane)) continue;
            reinterpret_cast<Chunk<T, VECTOR>&>(element(local, Dense{0}, lane)) = vectors[lane / VECTOR];
        }
    }

   private:
    template <typename AnyLocal, typename AccessLayout>
    __forceinline__ auto& element(AnyLocal local, const AccessLayout& layout, int lane) const {
        return local[in_slot(local, lane, this->offset_of(layout, lane))];
    }
};
