// A stripmap synthetic aperture radar in standard VSIPL++. It simulates the echoes of point targets, focuses them by
// the range-Doppler algorithm, and fails unless each is as sharp as theory says.
//
// `sar [IMAGE.cf32]` also writes the image, as pairs of floats with a row for each pulse.

#include <cmath>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <vector>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/matrix.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>
#include <vsip/tensor.hpp>
#include <vsip/vector.hpp>

using namespace vsip;

namespace {

double const pi = 3.14159265358979323846;
double const light = 299792458.0;

// An airborne L-band radar that looks broadside, in metres, seconds and radians. Geometry is in double precision,
// since the path to a target is half a million radians of the carrier.
double const wavelength = 0.24;
double const bandwidth = 80e6;
double const sample_rate = 120e6;
double const prf = 120.0;
double const speed = 150.0;
double const beamwidth = 0.08;
double const near_range = 10000.0;

length_type const pulses = 1024;
length_type const samples = 256;
length_type const chirp_samples = 112;
length_type const gates = 128;

double const gate_spacing = light / (2 * sample_rate);
double const pulse_spacing = speed / prf;
double const range_resolution = light / (2 * bandwidth);
double const azimuth_resolution = wavelength / (2 * beamwidth);

// The interpolator reaches `lobes` samples each way, so the receiver opens that long before the first gate. Its taps
// also span the migration, which is 6.5 gates at the edge of the beam.
length_type const lobes = 4;
length_type const taps = 16;

struct Target {
    double range;    // At closest approach, from the first gate.
    double azimuth;  // From the first pulse.
    double amplitude;
};

Target const targets[] = {{30.3, 470.4, 1.0}, {80.9, 640.0, 0.5}, {129.5, 810.9, 2.0}};
length_type const target_count = sizeof targets / sizeof *targets;

// The phase of the chirp is this times the square of the samples from its middle.
double const chirp_rate = pi * bandwidth / sample_rate / chirp_samples;
double const chirp_middle = (chirp_samples - 1) / 2.0;

// Adds a target's echo to each pulse that has it in the beam.
void add_echoes(Target const& target, Matrix<cscalar_f> raw) {
    double const closest = near_range + target.range;
    Vector<double> along(pulses), range(pulses), gain(pulses);
    along = ramp(-target.azimuth, pulse_spacing, pulses);
    range = sqrt(sq(along) + closest * closest);
    gain = target.amplitude * lt(mag(along), closest * std::tan(beamwidth / 2));

    Matrix<double> time(pulses, samples);
    for (index_type pulse = 0; pulse < pulses; ++pulse) {
        double const delay = (range.get(pulse) - near_range) / gate_spacing + lobes;
        time.row(pulse) = ramp(-delay - chirp_middle, 1.0, samples);
    }
    raw += vmmul<col>(gain * euler(-4 * pi / wavelength * range),
                      lt(mag(time), chirp_samples / 2.0) * euler(chirp_rate * sq(time)));
}

class Range_doppler {
  public:
    Range_doppler()
        : range_fft_(Domain<2>(pulses, samples), 1.0f),
          range_ifft_(Domain<2>(pulses, samples), 1.0f / samples),
          azimuth_fft_(Domain<2>(pulses, samples), 1.0f),
          azimuth_ifft_(Domain<2>(pulses, gates), 1.0f / pulses),
          range_filter_(samples, cscalar_f()),
          azimuth_filter_(pulses, gates),
          weights_(taps, pulses, gates),
          data_(pulses, samples) {
        range_filter_(Domain<1>(chirp_samples)) = euler(chirp_rate * sq(ramp(-chirp_middle, 1.0, chirp_samples)));
        Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd> fft(Domain<1>(samples), 1.0f / chirp_samples);
        range_filter_ = conj(fft(range_filter_));

        // Each Doppler bin looks at one angle off broadside, where a target is further by the secant.
        Vector<double> doppler(pulses), cosine(pulses), range(gates);
        doppler = freqswap(ramp(-prf / 2, prf / pulses, pulses));
        cosine = sqrt(1.0 - sq(wavelength / (2 * speed) * doppler));
        range = ramp(near_range, gate_spacing, gates);
        azimuth_filter_ = euler(outer(4 * pi / wavelength, cosine - 1.0, range));

        // Lanczos's kernel. The limits keep it from 0 / 0 in the middle, and at 0 past its last lobe.
        Matrix<double> migration(pulses, gates), x(pulses, gates);
        migration = outer(1 / gate_spacing, recip(cosine) - 1.0, range);
        double const reach = lobes;
        for (index_type tap = 0; tap < taps; ++tap) {
            x = pi * clip(mag(migration + (reach - double(tap))), 1e-9, reach, 1e-9, reach);
            weights_(tap, whole_domain, whole_domain) = reach * sin(x) * sin(x / reach) / sq(x);
        }
    }

    void focus(const_Matrix<cscalar_f> raw, Matrix<cscalar_f> image) {
        // Range compression.
        data_ = range_ifft_(vmmul<row>(range_filter_, range_fft_(raw)));

        // Range cell migration correction. In the Doppler domain, all targets at one range follow one curve.
        azimuth_fft_(data_);
        image = cscalar_f();
        for (index_type tap = 0; tap < taps; ++tap)
            image += weights_(tap, whole_domain, whole_domain) * data_(Domain<2>(pulses, Domain<1>(tap, 1, gates)));

        // Azimuth compression.
        image *= azimuth_filter_;
        azimuth_ifft_(image);
    }

  private:
    Fftm<cscalar_f, cscalar_f, row, fft_fwd, by_value> range_fft_;
    Fftm<cscalar_f, cscalar_f, row, fft_inv, by_value> range_ifft_;
    Fftm<cscalar_f, cscalar_f, col, fft_fwd, by_reference> azimuth_fft_;
    Fftm<cscalar_f, cscalar_f, col, fft_inv, by_reference> azimuth_ifft_;
    Vector<cscalar_f> range_filter_;
    Matrix<cscalar_f> azimuth_filter_;
    Tensor<scalar_f> weights_;
    Matrix<cscalar_f> data_;
};

// A target's impulse response along one axis.
struct Response {
    double position;
    double width;      // At half power.
    double side_lobe;  // The highest, in decibels.
};

index_type nearest(double position, double spacing) {
    return static_cast<index_type>(std::floor(position / spacing + 0.5));
}

// Measures the response near `position` in a line of the image, which it interpolates by padding the spectrum.
template <typename Block>
Response measure(const_Vector<cscalar_f, Block> line, double position, double spacing, double resolution) {
    length_type const cells = 32, zoom = 256, points = cells * zoom;
    Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd> fft(Domain<1>(cells), 1.0f);
    Fft<const_Vector, cscalar_f, cscalar_f, fft_inv> ifft(Domain<1>(points), 1.0f / cells);
    index_type const start = nearest(position, spacing) - cells / 2;
    // The band is off centre in the longer transform, which changes only the phase.
    Vector<cscalar_f> spectrum(points, cscalar_f());
    spectrum(Domain<1>(cells)) = freqswap(fft(line(Domain<1>(start, 1, cells))));
    Vector<scalar_f> power(points);
    power = magsq(ifft(spectrum));

    Index<1> top, lobe;
    scalar_f const peak = maxval(power, top);
    double const step = spacing / zoom, offset = double(top[0]) * step;
    Response response;
    response.position = double(start) * spacing + offset;
    response.width = double(sumval(ge(power, peak / 2))) * step;
    // The first nulls are one resolution from the peak.
    scalar_f const side_lobe = maxval(power * gt(mag(ramp(-offset, step, points)), resolution), lobe);
    response.side_lobe = 10 * std::log10(side_lobe / peak);
    return response;
}

// Prints a response beside the sinc of an unweighted band, and tells whether it is within 3% of that.
template <typename Block>
bool check(char const* axis, const_Vector<cscalar_f, Block> line, double position, double spacing, double resolution) {
    Response const found = measure(line, position, spacing, resolution);
    Response const theory = {position, 0.886 * resolution, -13.26};
    bool const is_focused = std::fabs(found.position - theory.position) < 0.03 * theory.width &&
                            std::fabs(found.width / theory.width - 1) < 0.03 &&
                            std::fabs(found.side_lobe / theory.side_lobe - 1) < 0.03;
    std::printf("%-7s at %6.2f m (%6.2f), %.3f m wide (%.3f), side lobe %.2f dB (%.2f)%s\n", axis, found.position,
                theory.position, found.width, theory.width, found.side_lobe, theory.side_lobe,
                is_focused ? "" : ": out of focus");
    return is_focused;
}

bool save(const_Matrix<cscalar_f> image, char const* path) {
    std::vector<cscalar_f> pixels(image.size());
    Dense<2, cscalar_f> block(Domain<2>(image.size(0), image.size(1)), &pixels[0]);
    Matrix<cscalar_f> copy(block);
    block.admit(false);
    copy = image;
    block.release(true);

    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<char const*>(&pixels[0]),
               static_cast<std::streamsize>(pixels.size() * sizeof pixels[0]));
    file.close();
    return !file.fail();
}

}  // namespace

int main(int argc, char** argv) {
    vsipl library(argc, argv);
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        std::cerr << "give no arguments, or IMAGE.cf32\n";
        return 1;
    }

    Matrix<cscalar_f> raw(pulses, samples, cscalar_f()), image(pulses, gates);
    for (index_type k = 0; k < target_count; ++k) add_echoes(targets[k], raw);
    Range_doppler processor;
    processor.focus(raw, image);
    if (argc == 2 && !save(image, argv[1])) {
        std::cerr << "cannot write " << argv[1] << '\n';
        return 1;
    }

    std::printf("Theory is in brackets.\n");
    bool is_focused = true;
    for (index_type k = 0; k < target_count; ++k) {
        Target const& target = targets[k];
        index_type const pulse = nearest(target.azimuth, pulse_spacing), gate = nearest(target.range, gate_spacing);
        is_focused &= check("range", image.row(pulse), target.range, gate_spacing, range_resolution);
        is_focused &= check("azimuth", image.col(gate), target.azimuth, pulse_spacing, azimuth_resolution);
    }
    return is_focused ? 0 : 1;
}
