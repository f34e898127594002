// The functions of the library that the templates call. They are written in vsip-capi/src/cxx.

#pragma once

#include <cstddef>

#include "support.hpp"

namespace vsip {
namespace impl {
namespace library {

struct Value;
struct Block;
struct Filter;
struct Factors;
struct Random;

struct Region {
    std::size_t rank;
    std::size_t offset;
    std::size_t lengths[3];
    std::ptrdiff_t strides[3];
};

enum class Failure { none, misuse, memory, computation, device };
enum class Transform { forward, inverse, from_real, to_real };
enum class Window { blackman, chebyshev, hanning, kaiser };
enum class Method { lu, cholesky, qr };
enum class Task { solve, solve_covariance, solve_with_r, multiply_by_q };

using std::size_t;

// After a failure each returns null, false or 0. A `type` is a `type_code`, and an `int` has a value of C VSIPL.
extern "C" {
void vsip_cxx_start();
void vsip_cxx_finish();
Failure vsip_cxx_failure(char const** cause);
bool vsip_cxx_is_far(size_t bytes);

Value* vsip_cxx_number(unsigned type, void const* element);
Value* vsip_cxx_fill(Value const* number, Region const& shape, bool is_far);
Value* vsip_cxx_count_up(size_t length, bool is_far);
Value* vsip_cxx_from_host(unsigned type, void const* elements, Region const& shape, bool is_far);
bool vsip_cxx_to_host(Value const* value, void* elements);
bool vsip_cxx_lies_far(Value const* value);
size_t vsip_cxx_length(Value const* value, size_t axis);
Value* vsip_cxx_apply(char const* name, Value const* const* operands, size_t count);
Value* vsip_cxx_cast(Value const* value, unsigned type);
Value* vsip_cxx_strided(Value const* value, Region const& region);
Value* vsip_cxx_gather(Value const* value, Value const* positions);
Value* vsip_cxx_positions(Value const* mask);
Value* vsip_cxx_swap_halves(Value const* value);
Value* vsip_cxx_sum(Value const* value);
Value* vsip_cxx_running_sum(Value const* value, size_t axis);
bool vsip_cxx_extreme(Value const* value, bool is_least, void* element, size_t& position);
void vsip_cxx_free_value(Value* value);

Block* vsip_cxx_new_block(unsigned type, size_t length);
Block* vsip_cxx_block_of(Value const* value, bool& is_far);
Value* vsip_cxx_read(Block const* block, Region const& region, bool is_far);
bool vsip_cxx_write(Block const* block, Region const& region, Value* given_up);
void* vsip_cxx_lend(Block const* block, bool is_written, bool is_needed);
bool vsip_cxx_exchange(Block const* block, size_t place, void* element, bool is_written);
void vsip_cxx_free_block(Block* block);

Value* vsip_cxx_fourier(Value const* x, Transform kind, size_t axis, bool along_all, size_t length, double scale);
size_t vsip_cxx_lags(size_t reference, size_t length, int support);
Value* vsip_cxx_correlate(Value const* reference, Value const* x, int support, int bias);
Value* vsip_cxx_count_in_bins(Value const* x, void const* range, size_t bins);
Value* vsip_cxx_window(Window kind, size_t length, double parameter);

Filter* vsip_cxx_new_fir(Value const* taps, int symmetry, size_t length, size_t decimation, int state, int hint);
Filter* vsip_cxx_new_iir(Value const* b, Value const* a, unsigned type, size_t length, int state);
Filter* vsip_cxx_new_convolution(Value const* taps, int symmetry, Region const& input, size_t decimation, int support,
                                 int hint);
Filter* vsip_cxx_copy_filter(Filter const* filter);
Value* vsip_cxx_run_filter(Filter* filter, Value const* x);
void vsip_cxx_reset_filter(Filter* filter);
size_t vsip_cxx_filter_size(Filter const* filter, size_t axis, bool of_output);
void vsip_cxx_free_filter(Filter* filter);

Random* vsip_cxx_new_random(size_t seed, size_t streams, size_t id);
bool vsip_cxx_draw_one(Random* generator, unsigned type, bool is_normal, void* element);
Value* vsip_cxx_draw(Random* generator, unsigned type, bool is_normal, Region const& shape, bool is_far);
void vsip_cxx_free_random(Random* generator);

Value* vsip_cxx_product(Value const* a, Value const* b);
Value* vsip_cxx_kronecker(Value const* a, Value const* b);
Factors* vsip_cxx_factor(Value const* a, Method method);
Value* vsip_cxx_solve(Factors const* factors, Task task, bool is_adjoint, Value const* sides);
void vsip_cxx_free_factors(Factors* factors);
Value* vsip_cxx_solve_toeplitz(Value const* row, Value const* side);
Value* vsip_cxx_svd(Value const* a, bool is_full, Value** vectors);
}

}  // namespace library

// Throws the library's failure, if it has one. That of a computation goes to `spared` instead, unless that is null.
VSIP_IMPL_COLD inline void raise_failure(std::string* spared = nullptr) {
    char const* cause = nullptr;
    switch (library::vsip_cxx_failure(&cause)) {
        case library::Failure::none:
            return;
        case library::Failure::misuse:
            misuse(cause);
        case library::Failure::memory:
            raise(std::bad_alloc());
        case library::Failure::device:
            raise(std::runtime_error(std::string("vsip: ") + cause));
        case library::Failure::computation:
            if (spared == nullptr) raise(computation_error(std::string("vsip: ") + cause));
            *spared = cause;
    }
}

template <typename Outcome>
Outcome checked(Outcome outcome) {
    if (!outcome) raise_failure();
    return outcome;
}

}  // namespace impl
}  // namespace vsip
