// Random statements, element accesses and direct accesses on shared blocks, beside the same on plain arrays.

#include <thread>
#include <vsip/dda.hpp>
#include <vsip/math.hpp>

#include "../check.hpp"

using namespace vsip;

typedef Vector<cscalar_d> View;

// Evenly spaced elements of a block, backwards or forwards.
static Domain<1> any_range(length_type size, length_type length) {
    length_type const step = length > 1 ? 1 + below((size - 1) / (length - 1)) : 1;
    length_type const reach = step * (length - 1), first = below(size - reach);
    return below(3) == 0 ? Domain<1>(first + reach, -stride_type(step), length)
                         : Domain<1>(first, stride_type(step), length);
}

static Number& at(Numbers& all, Domain<1> const& range, index_type k) {
    return all[range.first() + k * index_type(range.stride())];
}

static void run(std::vector<length_type> const& sizes, int steps) {
    std::vector<View> views;
    std::vector<Numbers> models;
    for (length_type size : sizes) {
        views.push_back(randomised(View(size)));
        models.push_back(numbers_of(views.back()));
    }
    EACH (step, steps) {
        index_type const to = below(sizes.size()), from = below(sizes.size());
        length_type const most = std::min(sizes[to], sizes[from]), length = below(2) == 0 ? most : 1 + below(most);
        Domain<1> const written = any_range(sizes[to], length), read = any_range(sizes[from], length);
        View::subview_type target = views[to](written), source = views[from](read);
        Numbers before = models[from];
        index_type const one = below(length);
        switch (below(7)) {
            case 0:
                target = source * 0.5 - target * 0.25;
                EACH (k, length)
                    at(models[to], written, k) = at(before, read, k) * 0.5 - at(models[to], written, k) * 0.25;
                break;
            case 1:
                target.imag() = source.real() + 1;
                EACH (k, length) at(models[to], written, k).imag(at(before, read, k).real() + 1);
                break;
            case 2:
                views[to] = conj(views[to]);
                for (Number& x : models[to]) x = conj(x);
                break;
            case 3:
                target.put(one, source.get(0));
                at(models[to], written, one) = at(before, read, 0);
                break;
            case 4:
                target(one) = at(models[to], written, one) = uniform();
                break;
            case 5: {
                dda::Data<View::subview_type::block_type, dda::inout> data(target.block());
                data.ptr()[stride_type(one) * data.stride(0)] += 1;
                at(models[to], written, one) += 1;
                break;
            }
            default:
                EQUAL(source.get(one), at(before, read, one));
        }
    }
    EACH (k, sizes.size()) ALL_CLOSE(views[k], models[k], 0);
}

static void threads_share_inputs(length_type n) {
    Matrix<float> const shared = Matrix<float>(4, n, 1.f) * 2.f;
    std::vector<std::thread> threads;
    float sums[4] = {};
    EACH (i, 4)
        threads.emplace_back([&, i] {
            Vector<float> own(n, 0.f);
            EACH (round, 20) own += shared.row(i) * shared.get(i, round);
            sums[i] = sumval(own);
        });
    for (std::thread& thread : threads) thread.join();
    for (float sum : sums) EQUAL(sum, 80 * n);
}

// A block on a GPU is read through a few of its elements, until walking it has cost as much as fetching it.
static void walks_a_large_block() {
    length_type const n = 100000;
    Vector<int> v(n, 1);
    EQUAL(v.get(n / 2), 1);
    v.put(7, 3);
    v *= 2;
    EACH (k, n) v.put(k, v.get(k) + int(k));
    v -= 2;
    EACH (k, n) EQUAL(v.get(n - 1 - k), n - 1 - k + (n - 1 - k == 7 ? 4 : 0));
}

int main(int argc, char** /*argv*/) {
    vsipl library;
    bool const is_brief = argc > 1;
    run({5, 40, 40, 100}, is_brief ? 50 : 200);
    run({70, 3000, 3000, 20000}, is_brief ? 20 : 150);
    threads_share_inputs(30);
    threads_share_inputs(3000);
    if (!is_brief) walks_a_large_block();
    return finish();
}
