// The noise push of examples/deform.rs, with a thread for each vertex.

__device__ float slope(int hash, float x, float y, float z)
{
    float first = hash < 8 ? x : y, second = hash < 4 ? y : hash == 12 || hash == 14 ? x : z;
    return (hash & 1 ? -first : first) + (hash & 2 ? -second : second);
}

__device__ float blend(float offset, float near, float far)
{
    return near + offset * offset * offset * (offset * (offset * 6 - 15) + 10) * (far - near);
}

__device__ float noise(const unsigned char *permutation, float x, float y, float z)
{
    int column = floorf(x), row = floorf(y), plane = floorf(z);
    x -= column, y -= row, z -= plane;
    auto hash = [&](int index) { return permutation[index & 255]; };
    auto corner = [&](int i, int j, int k) {
        return slope(hash(hash(hash(column + i) + row + j) + plane + k) & 15, x - i, y - j, z - k);
    };
    auto edge = [&](int j, int k) { return blend(x, corner(0, j, k), corner(1, j, k)); };
    return blend(z, blend(y, edge(0, 0), edge(1, 0)), blend(y, edge(0, 1), edge(1, 1)));
}

// The points, the normals and the results are each three rows of `count`.
extern "C" __global__ void noise_push(
    const unsigned char *permutation, const float *points, const float *normals, float amount, int count, float *results)
{
    int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex >= count) return;
    float x = points[vertex], y = points[count + vertex], z = points[2 * count + vertex];
    float broad = noise(permutation, x * 0.3f, y * 0.3f, z * 0.3f) * 0.3f;
    float fine = noise(permutation, x * broad, y * broad, z * broad) * 3;
    for (int k = vertex; k < 3 * count; k += count) results[k] = points[k] + normals[k] * ((fine + 1) * (amount / 2));
}
