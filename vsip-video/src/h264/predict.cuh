// H.264 inter prediction, with a thread for each 4 x 4 block of luma and its chroma.
//
// Each of the 16 luma positions is the mean of two of four stages: the whole samples, and the half
// samples across, down and in the centre. A position that is one stage is its mean with itself. So
// the threads of a warp run the same three filters whatever their vectors, and then pick two each.
//
// References have margins, and the structures are those of packed.rs.

struct alignas(4) Weight {
    i16 factor, offset;
};

struct alignas(16) WeightTable {
    Weight weights[2 * MOST_REFERENCES][3];
    int log2_denominators[2];
};

struct alignas(16) Macroblock {
    u32 first;
    u16 count, gaps;
    u64 owners;
};

struct MotionVector {
    i16 x, y;
};

struct alignas(16) Entry {
    MotionVector vectors[2];
    u8 sources[2];
};

// Four samples, with the first in the low byte.
using Quad = u32;

// The samples of a thread. A row of chroma is Cb, Cr, Cb, Cr.
struct Block {
    Quad luma[4], chroma[2];
};

// The rows and the columns of luma that a block's six-tap filters read.
constexpr int WINDOW = 4 + 5;

__forceinline__ int clamp(int value, int low, int high) { return min(max(value, low), high); }

__forceinline__ int sample(Quad quad, int place) { return quad >> 8 * place & 255; }

// Clips the value at each of the four places.
template <typename Value>
__forceinline__ Quad make_quad(Value value) {
    Quad quad = 0;
    UNROLL for (int place = 0; place < 4; ++place) {
        quad |= u32(clamp(value(place), 0, 255)) << 8 * place;
    }
    return quad;
}

// Adds the products of four samples with four signed bytes.
__forceinline__ int dot(Quad samples, u32 taps, int sum) {
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(samples), "r"(taps));
    return sum;
}

template <typename Value>
__forceinline__ auto six_taps(Value at) {
    return at(0) + at(5) - 5 * (at(1) + at(4)) + 20 * (at(2) + at(3));
}

// A row of the window, which starts two samples before the block.
struct Row {
    Quad quads[3];

    static __forceinline__ Row load(const u32* words, int skipped_bits) {
        const u32 first = __ldg(words), second = __ldg(words + 1), third = __ldg(words + 2);
        return {{__funnelshift_r(first, second, skipped_bits),
                 __funnelshift_r(second, third, skipped_bits), third >> skipped_bits}};
    }

    // The block's whole samples, or those one to the right.
    __forceinline__ Quad whole(bool is_right) const {
        return __funnelshift_r(quads[0], quads[1], is_right ? 24 : 16);
    }

    // The unrounded half sample after one of the block's. The taps move, so the samples need not.
    __forceinline__ int across(int column) const {
        constexpr u64 TAPS = 0x01'fb'14'14'fb'01;
        const u64 taps = TAPS << 8 * column;
        const int sum = dot(quads[1], u32(taps >> 32), dot(quads[0], u32(taps), 0));
        return column < 3 ? sum : sum + sample(quads[2], 0);
    }
};

// The half samples below the third of six rows, two to a word. A bias keeps each sum positive.
__forceinline__ Quad filter_down(const Quad* rows) {
    constexpr int BIAS = 80;
    u32 sums[2];
    UNROLL for (int parity = 0; parity < 2; ++parity) {
        sums[parity] = six_taps([&](int row) { return rows[row] >> 8 * parity & 0x00ff00ffu; }) +
                       (32 * BIAS + 16) * 0x00010001u;
    }
    return make_quad(
        [&](int place) { return (u16(sums[place % 2] >> place / 2 * 16) >> 5) - BIAS; });
}

// Clause 8.4.2.2.1, at a position in quarter samples.
__forceinline__ void predict_luma(const u8* plane, int width, int height, int x, int y,
                                  Quad (&block)[4]) {
    const int pitch = width + 2 * MARGIN, fraction_x = x & 3, fraction_y = y & 3;
    const int left = clamp(x >> 2, -BEFORE_EDGE, width + AFTER_EDGE) + MARGIN - 2;
    const int top = clamp(y >> 2, -BEFORE_EDGE, height + AFTER_EDGE) + MARGIN - 2;
    const u32* words = reinterpret_cast<const u32*>(plane) + (top * pitch + left) / 4;

    // The last quarter of the way takes its stages from the next column, or the next row.
    const bool is_right = fraction_x == 3, is_below = fraction_y == 3;
    Quad whole[WINDOW];
    int across[WINDOW][4];
    UNROLL for (int row = 0; row < WINDOW; ++row) {
        const Row samples = Row::load(words + row * (pitch / 4), left % 4 * 8);
        whole[row] = samples.whole(is_right);
        UNROLL for (int column = 0; column < 4; ++column) {
            across[row][column] = samples.across(column);
        }
    }

    const bool is_half = fraction_x == 2 || fraction_y == 2;
    const bool is_on_a_line = fraction_x == 0 || fraction_y == 0;
    const bool uses_whole = is_on_a_line && !is_half, uses_centre = is_half && !is_on_a_line;
    const bool uses_across = fraction_x != 0 && fraction_y != 2;
    const bool uses_down = fraction_y != 0 && fraction_x != 2;
    UNROLL for (int row = 0; row < 4; ++row) {
        // The standard's names for the stages.
        const Quad g = is_below ? whole[row + 3] : whole[row + 2];
        const Quad b = make_quad([&](int column) {
            return ((is_below ? across[row + 3][column] : across[row + 2][column]) + 16) >> 5;
        });
        const Quad h = filter_down(whole + row);
        const Quad j = make_quad([&](int column) {
            return (six_taps([&](int tap) { return across[row + tap][column]; }) + 512) >> 10;
        });
        const Quad first = uses_centre ? j : uses_across ? b : uses_down ? h : g;
        const Quad last = uses_whole ? g : uses_down ? h : uses_across ? b : j;
        block[row] = __vavgu4(first, last);
    }
}

// Clause 8.4.2.2.2, at a position in eighths of a sample. The sizes are those of the chroma.
__forceinline__ void predict_chroma(const u16* plane, int width, int height, int x, int y,
                                    Quad (&block)[2]) {
    const int pitch = width + MARGIN, fraction_x = x & 7, fraction_y = y & 7;
    const int left = clamp(x >> 3, -BEFORE_EDGE / 2, width + AFTER_EDGE / 2) + MARGIN / 2;
    const int top = clamp(y >> 3, -BEFORE_EDGE / 2, height + AFTER_EDGE / 2) + MARGIN / 2;
    const u32* words = reinterpret_cast<const u32*>(plane) + (top * pitch + left) / 2;

    const u32 cb_taps = (8 - fraction_x) | fraction_x << 16;
    int across[3][4];
    UNROLL for (int row = 0; row < 3; ++row) {
        const u32* pairs = words + row * (pitch / 2);
        const u32 first = __ldg(pairs), second = __ldg(pairs + 1);
        UNROLL for (int place = 0; place < 4; ++place) {
            const Quad neighbours = __funnelshift_rc(first, second, (left % 2 + place / 2) * 16);
            across[row][place] = dot(neighbours, cb_taps << place % 2 * 8, 0);
        }
    }
    UNROLL for (int row = 0; row < 2; ++row) {
        block[row] = make_quad([&](int place) {
            const int above = across[row][place], below = across[row + 1][place];
            return ((8 - fraction_y) * above + fraction_y * below + 32) >> 6;
        });
    }
}

// Clause 8.4.2.3, for one plane. With weights of 1 it is the rounded mean.
struct Blend {
    int first_factor, second_factor, shift, bias;

    __forceinline__ Blend(const WeightTable& table, const Entry& entry, int plane) {
        const Weight first = table.weights[entry.sources[0]][plane];
        const Weight second = table.weights[entry.sources[1]][plane];
        const int denominator = 1 << table.log2_denominators[plane != 0];
        first_factor = first.factor;
        second_factor = second.factor;
        shift = table.log2_denominators[plane != 0] + 1;
        bias = denominator + ((first.offset + second.offset + 1) >> 1) * 2 * denominator;
    }

    __forceinline__ int operator()(Quad first, Quad second, int place) const {
        const int sum = sample(first, place) * first_factor + sample(second, place) * second_factor;
        return (sum + bias) >> shift;
    }
};

// The background may start at any byte.
__forceinline__ void copy_block(const u8* background, u8* picture, int width, int height, int x,
                                int y) {
    UNROLL for (int row = 0; row < 4; ++row) {
        const int start = (y + row) * width + x;
        *reinterpret_cast<Quad*>(picture + start) =
            make_quad([&](int at) { return int(__ldg(background + start + at)); });
    }
    UNROLL for (int row = 0; row < 4; ++row) {
        const int plane = width * height + row / 2 * (width * height / 4);
        const int start = plane + (y / 2 + row % 2) * (width / 2) + x / 2;
        *reinterpret_cast<u16*>(picture + start) =
            u16(__ldg(background + start) | __ldg(background + start + 1) << 8);
    }
}

__forceinline__ void body(const u8* luma, const u16* chroma, const u32* motion,
                          const u8* background, u8* picture, int width, int height) {
    const u32 columns = width / 16, macroblock_count = columns * (height / 16);
    const u32 thread = thread_index(), number = thread / 16, place = thread % 16;
    if (number >= macroblock_count) return;
    const int x = number % columns * 16 + place % 4 * 4, y = number / columns * 16 + place / 4 * 4;

    const auto* table = reinterpret_cast<const WeightTable*>(motion);
    const auto* macroblocks = reinterpret_cast<const Macroblock*>(table + 1);
    const auto* entries = reinterpret_cast<const Entry*>(macroblocks + macroblock_count);
    const Macroblock macroblock = macroblocks[number];
    if (macroblock.gaps >> place & 1) return copy_block(background, picture, width, height, x, y);
    const Entry entry = entries[macroblock.first + (macroblock.owners >> 4 * place & 15)];

    const auto predict = [&](int source, MotionVector vector) {
        const u64 area = (width + 2 * MARGIN) * (height + 2 * MARGIN);
        const u64 start = source % MOST_REFERENCES * area;
        const int from_x = 4 * x + vector.x, from_y = 4 * y + vector.y;
        Block block;
        predict_luma(luma + start, width, height, from_x, from_y, block.luma);
        predict_chroma(chroma + start / 4, width / 2, height / 2, from_x, from_y, block.chroma);
        return block;
    };
    const Block first = predict(entry.sources[0], entry.vectors[0]);
    const bool has_two = entry.sources[0] != entry.sources[1];
    const Block second = has_two ? predict(entry.sources[1], entry.vectors[1]) : first;

    const Blend luma_blend(*table, entry, 0);
    UNROLL for (int row = 0; row < 4; ++row) {
        *reinterpret_cast<Quad*>(picture + (y + row) * width + x) =
            make_quad([&](int at) { return luma_blend(first.luma[row], second.luma[row], at); });
    }
    const Blend chroma_blends[2] = {{*table, entry, 1}, {*table, entry, 2}};
    UNROLL for (int row = 0; row < 2; ++row) {
        // Cb, Cb, Cr, Cr.
        const Quad planar = make_quad([&](int at) {
            return chroma_blends[at / 2](first.chroma[row], second.chroma[row],
                                         at % 2 * 2 + at / 2);
        });
        u8* cb = picture + width * height + (y / 2 + row) * (width / 2) + x / 2;
        *reinterpret_cast<u16*>(cb) = u16(planar);
        *reinterpret_cast<u16*>(cb + width * height / 4) = u16(planar >> 16);
    }
}
