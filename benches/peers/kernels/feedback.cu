// The loops of benches/src/suites/feedback, as they would be written without a library.
#include <cupy/complex.cuh>

using C = complex<float>;

constexpr float TAU = 6.2831853f;

__device__ C cis(float angle)
{
    float sine, cosine;
    sincosf(angle, &sine, &cosine);
    return {cosine, sine};
}

// A thread for each lane, which loads 8 samples at once. `steps` is a multiple of that.
extern "C" __global__ void pll(
    const C *__restrict__ samples, C *__restrict__ baseband, int steps, int lane_stride, int step_stride)
{
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * lane_stride;
    float phase = 0, rate = 0;
    for (int step = 0; step < steps; step += 8) {
        C batch[8];
#pragma unroll
        for (int k = 0; k < 8; ++k) batch[k] = samples[first + (step + k) * step_stride];
#pragma unroll
        for (int k = 0; k < 8; ++k) {
            C y = batch[k] * cis(-phase);
            float error = y.real() * y.imag();
            rate += error * 0.001f;
            phase += rate + error * 0.05f;
            baseband[first + (step + k) * step_stride] = y;
        }
    }
}

// A thread for each lane.
extern "C" __global__ void qpsk(const C *__restrict__ samples, C *__restrict__ symbols, int *counts, int len)
{
    int lane = blockIdx.x * blockDim.x + threadIdx.x, count = 0;
    samples += lane * len, symbols += lane * (len / 3 + 1);
    float fraction = 0, phase = 0, rate = 0;
    C last = 0, weights[7] = {0, 0, 0, 1}, line[7] = {};
    for (int cursor = 0; cursor + 4 <= len;) {
        const C *window = samples + cursor;
        C between = window[0] + (window[1] - window[0]) * fraction;
        C sample = window[2] + (window[3] - window[2]) * fraction;
        float time = fraction + 4 + ((last - sample) * conj(between)).real() * 0.05f;
        cursor += max(int(time), 3), fraction = time - floorf(time), last = sample;
        C turn = cis(-phase), symbol = 0;
#pragma unroll
        for (int k = 6; k >= 0; --k) {
            line[k] = k ? line[k - 1] : sample;
            symbol += weights[k] * line[k];
        }
        symbol *= turn;
        C decision(copysignf(0.70710678f, symbol.real()), copysignf(0.70710678f, symbol.imag()));
        float error = (symbol * conj(decision)).imag();
        rate += error * 2e-4f;
        phase += rate + error * 0.03f;
        phase -= rintf(phase * (1 / TAU)) * TAU;
        C change = (decision - symbol) * 0.003f * conj(turn);
#pragma unroll
        for (int k = 0; k < 7; ++k) weights[k] += change * conj(line[k]);
        symbols[count++] = symbol;
    }
    counts[lane] = count;
}

// A block for each frame, and a thread for each of the 64 states. `choices` has a bit for each.
extern "C" __global__ void viterbi_forward(const float2 *__restrict__ soft, unsigned *choices, int steps)
{
    __shared__ float metrics[2][64];
    int state = threadIdx.x;
    soft += blockIdx.x * steps, choices += blockIdx.x * steps * 2;
    auto sign = [](int tapped) { return __popc(tapped) & 1 ? -1.0f : 1.0f; };
    float2 low_signs = {sign(state & 0155), sign(state & 0117)};
    float2 high_signs = {sign((state + 64) & 0155), sign((state + 64) & 0117)};
    metrics[0][state] = state ? -1e30f : 0;
    __syncthreads();
    for (int step = 0; step < steps; ++step) {
        const float *now = metrics[step & 1];
        float2 pair = soft[step];
        float low = now[state / 2] + pair.x * low_signs.x + pair.y * low_signs.y;
        float high = now[state / 2 + 32] + pair.x * high_signs.x + pair.y * high_signs.y;
        metrics[~step & 1][state] = fmaxf(low, high) - now[0];
        unsigned word = __ballot_sync(~0u, high > low);
        if (state % 32 == 0) choices[2 * step + state / 32] = word;
        __syncthreads();
    }
}

// A thread for each frame.
extern "C" __global__ void viterbi_backward(
    const unsigned long long *__restrict__ choices, unsigned char *__restrict__ bits, int steps)
{
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * steps, state = 0;
#pragma unroll 8
    for (int step = steps - 1; step >= 0; --step) {
        bits[first + step] = state & 1;
        state = state / 2 + 32 * int(choices[first + step] >> state & 1);
    }
}

template <int ROWS, int COLUMNS>
struct Small {
    float at[ROWS][COLUMNS];
};

template <int ROWS, int COLUMNS, typename Element>
__device__ Small<ROWS, COLUMNS> each(Element element)
{
    Small<ROWS, COLUMNS> result;
#pragma unroll
    for (int k = 0; k < ROWS * COLUMNS; ++k) result.at[k / COLUMNS][k % COLUMNS] = element(k / COLUMNS, k % COLUMNS);
    return result;
}

template <int ROWS, int INNER, int COLUMNS>
__device__ Small<ROWS, COLUMNS> operator*(Small<ROWS, INNER> a, Small<INNER, COLUMNS> b)
{
    return each<ROWS, COLUMNS>([&](int i, int j) {
        float sum = 0;
#pragma unroll
        for (int k = 0; k < INNER; ++k) sum += a.at[i][k] * b.at[k][j];
        return sum;
    });
}

// a + b * scale.
template <int ROWS, int COLUMNS>
__device__ Small<ROWS, COLUMNS> plus(Small<ROWS, COLUMNS> a, Small<ROWS, COLUMNS> b, float scale = 1)
{
    return each<ROWS, COLUMNS>([&](int i, int j) { return a.at[i][j] + b.at[i][j] * scale; });
}

template <int ROWS, int COLUMNS>
__device__ Small<COLUMNS, ROWS> transposed(Small<ROWS, COLUMNS> a)
{
    return each<COLUMNS, ROWS>([&](int i, int j) { return a.at[j][i]; });
}

struct Model {
    Small<4, 4> transition, process_noise;
    Small<2, 4> observation;
    Small<2, 2> measurement_noise;
};

// A thread for each track. Like the library's filter, it takes its model at run time.
extern "C" __global__ void kalman(
    const Model *__restrict__ given, const float2 *__restrict__ measurements, float4 *__restrict__ means, int steps)
{
    const Model model = *given;
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * steps;
    Small<4, 1> mean = {};
    auto covariance = each<4, 4>([](int i, int j) { return i == j ? 100.0f : 0; });
    for (int step = first; step < first + steps; ++step) {
        float2 z = measurements[step];
        mean = model.transition * mean;
        covariance = plus(model.transition * covariance * transposed(model.transition), model.process_noise);
        auto seen = model.observation * covariance;
        auto spread = plus(seen * transposed(model.observation), model.measurement_noise);
        float a = spread.at[0][0], b = spread.at[0][1], c = spread.at[1][0], d = spread.at[1][1];
        float scale = 1 / (a * d - b * c);
        auto gain = transposed(Small<2, 2>{{{d * scale, -b * scale}, {-c * scale, a * scale}}} * seen);
        mean = plus(mean, gain * plus(Small<2, 1>{{{z.x}, {z.y}}}, model.observation * mean, -1));
        auto next = plus(covariance, gain * seen, -1);
        covariance = each<4, 4>([&](int i, int j) { return (next.at[i][j] + next.at[j][i]) * 0.5f; });
        means[step] = {mean.at[0][0], mean.at[1][0], mean.at[2][0], mean.at[3][0]};
    }
}

constexpr int CHIPS = 1023, BLOCK = 4096, THREADS = 256;

// A block of THREADS for each satellite. `starts` has the Doppler shift and the chip of each.
extern "C" __global__ void gps(
    const C *__restrict__ samples, const float *codes, const float2 *starts, float *frequencies, int steps)
{
    __shared__ float code[2 * CHIPS + 2], of_warps[THREADS / 32][6];
    for (int k = threadIdx.x; k < 2 * CHIPS + 2; k += THREADS) code[k] = codes[blockIdx.x * CHIPS + (k + CHIPS - 1) % CHIPS];
    float phase = 0, frequency = starts[blockIdx.x].x, integral = frequency, chip = starts[blockIdx.x].y;
    for (int step = 0; step < steps; ++step) {
        __syncthreads();
        float sums[6] = {};
        for (int n = threadIdx.x; n < BLOCK; n += THREADS) {
            C wiped = samples[step * BLOCK + n] * cis((phase + frequency * n * (1e-3f / BLOCK)) * -TAU);
#pragma unroll
            for (int k = 0; k < 3; ++k) {
                float sign = code[int(chip + 1.5f - 0.5f * k + n * (float(CHIPS) / BLOCK))];
                sums[2 * k] += wiped.real() * sign, sums[2 * k + 1] += wiped.imag() * sign;
            }
        }
#pragma unroll
        for (int k = 0; k < 6; ++k) {
            for (int distance = 16; distance; distance /= 2) sums[k] += __shfl_down_sync(~0u, sums[k], distance);
            if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32][k] = sums[k];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 6; ++k) {
            sums[k] = 0;
            for (int warp = 0; warp < THREADS / 32; ++warp) sums[k] += of_warps[warp][k];
        }
        float early = hypotf(sums[0], sums[1]), late = hypotf(sums[4], sums[5]);
        float error = atanf(sums[3] / sums[2]) / TAU;
        phase += frequency * 1e-3f, phase -= floorf(phase);
        integral += error * 2.2f, frequency = integral + error * 67;
        chip += frequency / 1540e3f + (early - late) / (early + late) * 0.02f;
        chip -= floorf(chip / CHIPS) * CHIPS;
        if (threadIdx.x == 0) frequencies[blockIdx.x * steps + step] = frequency;
    }
}
