// Threads share a block, and each works on its own rows in every way.

#include <thread>
#include <vsip/dda.hpp>
#include <vsip/signal.hpp>

#include "../check.hpp"

using namespace vsip;

typedef Matrix<cscalar_f> Rows;

length_type const workers = 3;
length_type const length = 128;

// It leaves `2 * length * (i + 1)` at the start of row `i`, and zeros in the rest.
void work(Rows rows, Rows input, index_type first) {
    Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd, by_reference> const forward(length, 1);
    for (index_type i = first; i < rows.size(0); i += workers) {
        if (i % 2 == 0) {
            EACH (j, length) rows(i, j) = input.get(i, j);
        } else {
            dda::Data<Rows::row_type::block_type, dda::in> given(input.row(i).block());
            EACH (j, length) rows.put(i, j, given.ptr()[j]);
        }
        forward(rows.row(i));
        rows.row(i) *= 2.f;
    }
}

int main() {
    vsipl library;
    length_type const count = 48;
    EACH (round, 6) {
        Rows rows(count, length);
        Rows input(outer(1.f, ramp(1.f, 1.f, count), Vector<float>(length, 1.f)));
        // The first thread may have the block on loan already, or a graph may share its memory.
        if (round % 2 == 1) rows.put(0, 0, 1);
        Rows const before(rows + 1.f);
        std::thread second(work, rows, input, 1);
        std::thread third(work, rows, input, 2);
        work(rows, input, 0);
        second.join();
        third.join();
        EACH (i, count) EQUAL(rows.get(i, 0), 2 * length * (i + 1));
        CLOSE(sumval(rows), length * count * (count + 1), 1);
        EQUAL(sumval(before), count * length + round % 2);
    }
    return finish();
}
