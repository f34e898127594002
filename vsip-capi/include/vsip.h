/* The C VSIPL interface of vsip. It is generated from the declarations in vsip-capi/src, and
   `VSIP_UPDATE_DOCS=1 cargo test -p vsip-capi header` rewrites it.

   Calls are deferred until a result is read. Misuse prints the function's name and the cause, and
   exits with status 1. */

#ifndef VSIP_H
#define VSIP_H

/* Programs written for other libraries count on these. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef float vsip_scalar_f;
typedef double vsip_scalar_d;
typedef int vsip_scalar_i;
typedef short vsip_scalar_si;
typedef long vsip_scalar_li;
typedef unsigned char vsip_scalar_uc;
typedef int vsip_scalar_bl;
typedef unsigned long vsip_scalar_vi;

typedef vsip_scalar_bl vsip_bool;
typedef vsip_scalar_vi vsip_index;
typedef vsip_scalar_vi vsip_offset;
typedef vsip_scalar_vi vsip_length;
typedef vsip_scalar_vi vsip_dim;
typedef long vsip_stride;

typedef struct { vsip_scalar_f r, i; } vsip_cscalar_f;
typedef struct { vsip_scalar_d r, i; } vsip_cscalar_d;
typedef struct { vsip_scalar_i r, i; } vsip_cscalar_i;
typedef struct { vsip_scalar_si r, i; } vsip_cscalar_si;
typedef struct { vsip_scalar_li r, i; } vsip_cscalar_li;
typedef struct { vsip_scalar_uc r, i; } vsip_cscalar_uc;
typedef struct { vsip_scalar_vi r, c; } vsip_scalar_mi;
typedef struct { vsip_scalar_vi z, y, x; } vsip_scalar_ti;

#define VSIP_FALSE 0
#define VSIP_TRUE 1
#define VSIP_PI 3.14159265358979323846

/* As in C, the least float and the least double are tiny and positive. */
#define VSIP_MAX_SCALAR_F FLT_MAX
#define VSIP_MIN_SCALAR_F FLT_MIN
#define VSIP_MAX_SCALAR_D DBL_MAX
#define VSIP_MIN_SCALAR_D DBL_MIN
#define VSIP_MAX_SCALAR_I INT_MAX
#define VSIP_MIN_SCALAR_I INT_MIN
#define VSIP_MAX_SCALAR_SI SHRT_MAX
#define VSIP_MIN_SCALAR_SI SHRT_MIN
#define VSIP_MAX_SCALAR_LI LONG_MAX
#define VSIP_MIN_SCALAR_LI LONG_MIN
#define VSIP_MAX_SCALAR_UC UCHAR_MAX
#define VSIP_MIN_SCALAR_UC 0
#define VSIP_MAX_SCALAR_VI ULONG_MAX
#define VSIP_MIN_SCALAR_VI 0

/* Both kinds of complex storage work, and interleaved arrays are the quicker to copy. */
#define VSIP_CMPLX_INTERLEAVED_F 0
#define VSIP_CMPLX_SPLIT_F 1
#define VSIP_CMPLX_NONE_F 2
#define VSIP_CMPLX_MEM_F (VSIP_CMPLX_INTERLEAVED_F)
#define VSIP_CMPLX_INTERLEAVED_D 0
#define VSIP_CMPLX_SPLIT_D 1
#define VSIP_CMPLX_NONE_D 2
#define VSIP_CMPLX_MEM_D (VSIP_CMPLX_INTERLEAVED_D)

/* The layout of a buffer for direct data access. */
typedef enum {
    VSIP_STORAGE_FORMAT_INTERLEAVED_COMPLEX = 0,
    VSIP_STORAGE_FORMAT_SPLIT_COMPLEX = 1,
    VSIP_STORAGE_FORMAT_ARRAY = 2,
    VSIP_STORAGE_FORMAT_ANY = 3
} vsip_storage_format;
typedef enum {
    VSIP_PACK_TYPE_ANY,
    VSIP_PACK_TYPE_UNIT_STRIDE,
    VSIP_PACK_TYPE_DENSE,
    VSIP_PACK_TYPE_ALIGNED,
    VSIP_PACK_TYPE_ALIGNED_8,
    VSIP_PACK_TYPE_ALIGNED_16,
    VSIP_PACK_TYPE_ALIGNED_32,
    VSIP_PACK_TYPE_ALIGNED_64,
    VSIP_PACK_TYPE_ALIGNED_128,
    VSIP_PACK_TYPE_ALIGNED_256,
    VSIP_PACK_TYPE_ALIGNED_512,
    VSIP_PACK_TYPE_ALIGNED_1024
} vsip_pack_type;
typedef struct { vsip_dim dim0, dim1, dim2; } vsip_dim_order;
typedef struct {
    vsip_length dim;
    vsip_storage_format storage_format;
    vsip_pack_type packing;
    vsip_dim_order order;
} vsip_datalayout;

typedef unsigned int vsip_dda_sync_policy;
#define VSIP_DDA_SYNC_POLICY_IN 1u
#define VSIP_DDA_SYNC_POLICY_OUT 2u
#define VSIP_DDA_SYNC_POLICY_INOUT 3u
#define VSIP_DDA_SYNC_POLICY_COPY 4u

/* These are objects, since C89 has no literals of structures. */
static const vsip_dim_order VSIP_DIM_ORDER_VROW_MAJOR = {0, 1, 2};
static const vsip_dim_order VSIP_DIM_ORDER_MROW_MAJOR = {0, 1, 2};
static const vsip_dim_order VSIP_DIM_ORDER_TROW_MAJOR = {0, 1, 2};
static const vsip_dim_order VSIP_DIM_ORDER_VCOL_MAJOR = {0, 1, 2};
static const vsip_dim_order VSIP_DIM_ORDER_MCOL_MAJOR = {1, 0, 2};
static const vsip_dim_order VSIP_DIM_ORDER_TCOL_MAJOR = {2, 1, 0};
#define VSIP_DIM_ORDER_VROW_MAJOR VSIP_DIM_ORDER_VROW_MAJOR
#define VSIP_DIM_ORDER_MROW_MAJOR VSIP_DIM_ORDER_MROW_MAJOR
#define VSIP_DIM_ORDER_TROW_MAJOR VSIP_DIM_ORDER_TROW_MAJOR
#define VSIP_DIM_ORDER_VCOL_MAJOR VSIP_DIM_ORDER_VCOL_MAJOR
#define VSIP_DIM_ORDER_MCOL_MAJOR VSIP_DIM_ORDER_MCOL_MAJOR
#define VSIP_DIM_ORDER_TCOL_MAJOR VSIP_DIM_ORDER_TCOL_MAJOR

/* What to favour. VSIP_ALG_NOISE makes filters take direct sums, and the others change nothing. */
typedef enum {
    VSIP_ALG_TIME = 0,
    VSIP_ALG_SPACE = 1,
    VSIP_ALG_NOISE = 2
} vsip_alg_hint;

/* Whether a correlation is divided by its number of terms. */
typedef enum {
    VSIP_BIASED = 0,
    VSIP_UNBIASED = 1
} vsip_bias;

/* How complex data lies in memory. */
typedef enum {
    VSIP_CMPLX_INTERLEAVED = 0,
    VSIP_CMPLX_SPLIT = 1,
    VSIP_CMPLX_NONE = 2
} vsip_cmplx_mem;

/* The sign of a transform's exponent. */
typedef enum {
    VSIP_FFT_FWD = -1,
    VSIP_FFT_INV = 1
} vsip_fft_dir;

/* Whether a transform overwrites its input. */
typedef enum {
    VSIP_FFT_IP = 0,
    VSIP_FFT_OP = 1
} vsip_fft_place;

/* Whether counts start from zero. */
typedef enum {
    VSIP_HIST_RESET = 1,
    VSIP_HIST_ACCUM = 2
} vsip_hist_opt;

/* Which lines of a matrix are dense, or are worked on. */
typedef enum {
    VSIP_ROW = 0,
    VSIP_COL = 1
} vsip_major;

/* The form in which a matrix is used. */
typedef enum {
    VSIP_MAT_NTRANS = 0,
    VSIP_MAT_TRANS = 1,
    VSIP_MAT_HERM = 2,
    VSIP_MAT_CONJ = 3
} vsip_mat_op;

/* The side of a product that a factor stands on. */
typedef enum {
    VSIP_MAT_LSIDE = 0,
    VSIP_MAT_RSIDE = 1
} vsip_mat_side;

/* The half of a matrix that is read. */
typedef enum {
    VSIP_TR_LOW = 0,
    VSIP_TR_UPP = 1
} vsip_mat_uplo;

/* How a block will be used. It is checked and not used. */
typedef enum {
    VSIP_MEM_NONE = 0,
    VSIP_MEM_RDONLY = 1,
    VSIP_MEM_CONST = 2,
    VSIP_MEM_SHARED = 3,
    VSIP_MEM_SHARED_RDONLY = 4,
    VSIP_MEM_SHARED_CONST = 5
} vsip_memory_hint;

/* Whether a filter carries on from one call to the next. */
typedef enum {
    VSIP_STATE_NO_SAVE = 1,
    VSIP_STATE_SAVE = 2
} vsip_obj_state;

/* The system that a QR factorisation solves. */
typedef enum {
    VSIP_COV = 0,
    VSIP_LLS = 1
} vsip_qrd_prob;

/* How much of Q is kept. */
typedef enum {
    VSIP_QRD_NOSAVEQ = 0,
    VSIP_QRD_SAVEQ = 1,
    VSIP_QRD_SAVEQ1 = 2
} vsip_qrd_qopt;

/* Whether random numbers are those of every other VSIPL. */
typedef enum {
    VSIP_PRNG = 0,
    VSIP_NPRNG = 1
} vsip_rng;

/* The order of a sort. */
typedef enum {
    VSIP_SORT_ASCENDING = 0,
    VSIP_SORT_DESCENDING = 1
} vsip_sort_dir;

/* What a sort compares. */
typedef enum {
    VSIP_SORT_BYVALUE = 0,
    VSIP_SORT_BYMAGNITUDE = 1
} vsip_sort_mode;

/* Which outputs of a convolution or a correlation are kept. */
typedef enum {
    VSIP_SUPPORT_FULL = 0,
    VSIP_SUPPORT_SAME = 1,
    VSIP_SUPPORT_MIN = 2
} vsip_support_region;

/* How many singular vectors are kept. */
typedef enum {
    VSIP_SVD_UVNOS = 0,
    VSIP_SVD_UVFULL = 1,
    VSIP_SVD_UVPART = 2
} vsip_svd_uv;

/* Whether a kernel is given whole or by its first half. */
typedef enum {
    VSIP_NONSYM = 0,
    VSIP_SYM_EVEN_LEN_ODD = 1,
    VSIP_SYM_EVEN_LEN_EVEN = 2
} vsip_symmetry;

/* Which axis of a tensor is dense. */
typedef enum {
    VSIP_TRAILING = 0,
    VSIP_LEADING = 1
} vsip_tmajor;

/* A matrix within a tensor. */
typedef enum {
    VSIP_TMYX = 0,
    VSIP_TMZX = 1,
    VSIP_TMZY = 2
} vsip_tmslice;

/* An order of a tensor's axes. */
typedef enum {
    VSIP_TTRANS_NOP = 0,
    VSIP_TTRANS_YX = 1,
    VSIP_TTRANS_ZY = 2,
    VSIP_TTRANS_ZX = 3,
    VSIP_TTRANS_YXZY = 4,
    VSIP_TTRANS_YXZX = 5
} vsip_ttrans;

/* A vector within a tensor. */
typedef enum {
    VSIP_TVX = 0,
    VSIP_TVY = 1,
    VSIP_TVZ = 2
} vsip_tvslice;

/* Elements that views share. */
typedef struct vsip_block_bl_object vsip_block_bl;
typedef struct vsip_block_d_object vsip_block_d;
typedef struct vsip_block_f_object vsip_block_f;
typedef struct vsip_block_i_object vsip_block_i;
typedef struct vsip_block_li_object vsip_block_li;
typedef struct vsip_block_mi_object vsip_block_mi;
typedef struct vsip_block_si_object vsip_block_si;
typedef struct vsip_block_ti_object vsip_block_ti;
typedef struct vsip_block_uc_object vsip_block_uc;
typedef struct vsip_block_vi_object vsip_block_vi;
typedef struct vsip_cblock_d_object vsip_cblock_d;
typedef struct vsip_cblock_f_object vsip_cblock_f;
typedef struct vsip_cblock_i_object vsip_cblock_i;

/* The most samples that a spline may have. It needs no storage. */
typedef struct vsip_spline_d_object vsip_spline_d;
typedef struct vsip_spline_f_object vsip_spline_f;

/* An order of rows or columns, for matrices of one size and of any type. */
typedef struct vsip_permute_object vsip_permute;

/* The Cholesky factor of a positive definite matrix. */
typedef struct vsip_cchol_d_object vsip_cchol_d;
typedef struct vsip_cchol_f_object vsip_cchol_f;
typedef struct vsip_chol_d_object vsip_chol_d;
typedef struct vsip_chol_f_object vsip_chol_f;

/* The LU factors of a square matrix. */
typedef struct vsip_clu_d_object vsip_clu_d;
typedef struct vsip_clu_f_object vsip_clu_f;
typedef struct vsip_lu_d_object vsip_lu_d;
typedef struct vsip_lu_f_object vsip_lu_f;

/* The QR factors of a matrix. Q is held as reflections, which take no more room than the matrix. */
typedef struct vsip_cqr_d_object vsip_cqr_d;
typedef struct vsip_cqr_f_object vsip_cqr_f;
typedef struct vsip_qr_d_object vsip_qr_d;
typedef struct vsip_qr_f_object vsip_qr_f;

/* The singular vectors of a matrix. */
typedef struct vsip_csv_d_object vsip_csv_d;
typedef struct vsip_csv_f_object vsip_csv_f;
typedef struct vsip_sv_d_object vsip_sv_d;
typedef struct vsip_sv_f_object vsip_sv_f;

/* A stream of random numbers. */
typedef struct vsip_randstate_object vsip_randstate;

/* A convolution with fixed taps: real, complex, or with real taps and complex samples. */
typedef struct vsip_cconv1d_d_object vsip_cconv1d_d;
typedef struct vsip_cconv1d_f_object vsip_cconv1d_f;
typedef struct vsip_conv1d_d_object vsip_conv1d_d;
typedef struct vsip_conv1d_f_object vsip_conv1d_f;
typedef struct vsip_rcconv1d_d_object vsip_rcconv1d_d;
typedef struct vsip_rcconv1d_f_object vsip_rcconv1d_f;

/* A convolution of matrices: real, complex, or with real taps and complex samples. */
typedef struct vsip_cconv2d_d_object vsip_cconv2d_d;
typedef struct vsip_cconv2d_f_object vsip_cconv2d_f;
typedef struct vsip_conv2d_d_object vsip_conv2d_d;
typedef struct vsip_conv2d_f_object vsip_conv2d_f;
typedef struct vsip_rcconv2d_d_object vsip_rcconv2d_d;
typedef struct vsip_rcconv2d_f_object vsip_rcconv2d_f;

/* A correlation of vectors with fixed lengths. */
typedef struct vsip_ccorr1d_d_object vsip_ccorr1d_d;
typedef struct vsip_ccorr1d_f_object vsip_ccorr1d_f;
typedef struct vsip_corr1d_d_object vsip_corr1d_d;
typedef struct vsip_corr1d_f_object vsip_corr1d_f;

/* A correlation of matrices with fixed sizes. */
typedef struct vsip_ccorr2d_d_object vsip_ccorr2d_d;
typedef struct vsip_ccorr2d_f_object vsip_ccorr2d_f;
typedef struct vsip_corr2d_d_object vsip_corr2d_d;
typedef struct vsip_corr2d_f_object vsip_corr2d_f;

/* A FIR filter: real, complex, or with real taps and complex samples. */
typedef struct vsip_cfir_d_object vsip_cfir_d;
typedef struct vsip_cfir_f_object vsip_cfir_f;
typedef struct vsip_fir_d_object vsip_fir_d;
typedef struct vsip_fir_f_object vsip_fir_f;
typedef struct vsip_rcfir_d_object vsip_rcfir_d;
typedef struct vsip_rcfir_f_object vsip_rcfir_f;

/* A transform of vectors. */
typedef struct vsip_fft_d_object vsip_fft_d;
typedef struct vsip_fft_f_object vsip_fft_f;

/* A transform of each row, or each column, of matrices. */
typedef struct vsip_fftm_d_object vsip_fftm_d;
typedef struct vsip_fftm_f_object vsip_fftm_f;

/* A transform of matrices along both axes. */
typedef struct vsip_fft2d_d_object vsip_fft2d_d;
typedef struct vsip_fft2d_f_object vsip_fft2d_f;

/* A transform of tensors along all three axes. */
typedef struct vsip_fft3d_d_object vsip_fft3d_d;
typedef struct vsip_fft3d_f_object vsip_fft3d_f;

/* A cascade of second-order sections. */
typedef struct vsip_iir_d_object vsip_iir_d;
typedef struct vsip_iir_f_object vsip_iir_f;

/* A buffer that stands for the elements that a view had when it was made. */
typedef struct vsip_dda_cmdata_d_object vsip_dda_cmdata_d;
typedef struct vsip_dda_cmdata_f_object vsip_dda_cmdata_f;
typedef struct vsip_dda_cmdata_i_object vsip_dda_cmdata_i;
typedef struct vsip_dda_ctdata_d_object vsip_dda_ctdata_d;
typedef struct vsip_dda_ctdata_f_object vsip_dda_ctdata_f;
typedef struct vsip_dda_ctdata_i_object vsip_dda_ctdata_i;
typedef struct vsip_dda_cvdata_d_object vsip_dda_cvdata_d;
typedef struct vsip_dda_cvdata_f_object vsip_dda_cvdata_f;
typedef struct vsip_dda_cvdata_i_object vsip_dda_cvdata_i;
typedef struct vsip_dda_mdata_bl_object vsip_dda_mdata_bl;
typedef struct vsip_dda_mdata_d_object vsip_dda_mdata_d;
typedef struct vsip_dda_mdata_f_object vsip_dda_mdata_f;
typedef struct vsip_dda_mdata_i_object vsip_dda_mdata_i;
typedef struct vsip_dda_tdata_bl_object vsip_dda_tdata_bl;
typedef struct vsip_dda_tdata_d_object vsip_dda_tdata_d;
typedef struct vsip_dda_tdata_f_object vsip_dda_tdata_f;
typedef struct vsip_dda_tdata_i_object vsip_dda_tdata_i;
typedef struct vsip_dda_vdata_bl_object vsip_dda_vdata_bl;
typedef struct vsip_dda_vdata_d_object vsip_dda_vdata_d;
typedef struct vsip_dda_vdata_f_object vsip_dda_vdata_f;
typedef struct vsip_dda_vdata_i_object vsip_dda_vdata_i;
typedef struct vsip_dda_vdata_mi_object vsip_dda_vdata_mi;
typedef struct vsip_dda_vdata_ti_object vsip_dda_vdata_ti;
typedef struct vsip_dda_vdata_vi_object vsip_dda_vdata_vi;

/* A block, and a layout in it that the program may change. */
typedef struct vsip_cmview_d_object vsip_cmview_d;
typedef struct vsip_cmview_f_object vsip_cmview_f;
typedef struct vsip_cmview_i_object vsip_cmview_i;
typedef struct vsip_ctview_d_object vsip_ctview_d;
typedef struct vsip_ctview_f_object vsip_ctview_f;
typedef struct vsip_ctview_i_object vsip_ctview_i;
typedef struct vsip_cvview_d_object vsip_cvview_d;
typedef struct vsip_cvview_f_object vsip_cvview_f;
typedef struct vsip_cvview_i_object vsip_cvview_i;
typedef struct vsip_mview_bl_object vsip_mview_bl;
typedef struct vsip_mview_d_object vsip_mview_d;
typedef struct vsip_mview_f_object vsip_mview_f;
typedef struct vsip_mview_i_object vsip_mview_i;
typedef struct vsip_mview_li_object vsip_mview_li;
typedef struct vsip_mview_si_object vsip_mview_si;
typedef struct vsip_mview_uc_object vsip_mview_uc;
typedef struct vsip_tview_bl_object vsip_tview_bl;
typedef struct vsip_tview_d_object vsip_tview_d;
typedef struct vsip_tview_f_object vsip_tview_f;
typedef struct vsip_tview_i_object vsip_tview_i;
typedef struct vsip_tview_li_object vsip_tview_li;
typedef struct vsip_tview_si_object vsip_tview_si;
typedef struct vsip_tview_uc_object vsip_tview_uc;
typedef struct vsip_vview_bl_object vsip_vview_bl;
typedef struct vsip_vview_d_object vsip_vview_d;
typedef struct vsip_vview_f_object vsip_vview_f;
typedef struct vsip_vview_i_object vsip_vview_i;
typedef struct vsip_vview_li_object vsip_vview_li;
typedef struct vsip_vview_mi_object vsip_vview_mi;
typedef struct vsip_vview_si_object vsip_vview_si;
typedef struct vsip_vview_ti_object vsip_vview_ti;
typedef struct vsip_vview_uc_object vsip_vview_uc;
typedef struct vsip_vview_vi_object vsip_vview_vi;

/* The triangle that a Cholesky object reads, and the order of its matrix. */
typedef struct {
    vsip_mat_uplo uplo;
    vsip_length n;
} vsip_chol_attr_f;
typedef vsip_chol_attr_f vsip_cchol_attr_d;
typedef vsip_chol_attr_f vsip_cchol_attr_f;
typedef vsip_chol_attr_f vsip_chol_attr_d;

/* The order of an LU object's matrix. */
typedef struct {
    vsip_length n;
} vsip_lu_attr_f;
typedef vsip_lu_attr_f vsip_clu_attr_d;
typedef vsip_lu_attr_f vsip_clu_attr_f;
typedef vsip_lu_attr_f vsip_lu_attr_d;

/* The size of a QR object's matrix, and which Q it multiplies by. */
typedef struct {
    vsip_length m;
    vsip_length n;
    vsip_qrd_qopt Qopt;
} vsip_qr_attr_f;
typedef vsip_qr_attr_f vsip_cqr_attr_d;
typedef vsip_qr_attr_f vsip_cqr_attr_f;
typedef vsip_qr_attr_f vsip_qr_attr_d;

/* The size of an SVD object's matrix, and how much of U and V it keeps. */
typedef struct {
    vsip_length m;
    vsip_length n;
    vsip_svd_uv Usave;
    vsip_svd_uv Vsave;
} vsip_sv_attr_f;
typedef vsip_sv_attr_f vsip_csv_attr_d;
typedef vsip_sv_attr_f vsip_csv_attr_f;
typedef vsip_sv_attr_f vsip_sv_attr_d;

/* What a convolution takes and gives. The length of the kernel counts both halves. */
typedef struct {
    vsip_scalar_vi kernel_len;
    vsip_symmetry symm;
    vsip_scalar_vi data_len;
    vsip_support_region support;
    vsip_scalar_vi out_len;
    vsip_length decimation;
} vsip_conv1d_attr;
typedef vsip_conv1d_attr vsip_conv1d_attr_d;
typedef vsip_conv1d_attr vsip_conv1d_attr_f;

/* What a convolution of matrices takes and gives. The size of the kernel counts all its quadrants.
   */
typedef struct {
    vsip_scalar_mi kernel_size;
    vsip_symmetry symm;
    vsip_scalar_mi in_size;
    vsip_support_region support;
    vsip_scalar_mi out_size;
    vsip_length decimation;
} vsip_conv2d_attr_f;
typedef vsip_conv2d_attr_f vsip_conv2d_attr_d;

/* What a correlation takes and gives. */
typedef struct {
    vsip_scalar_vi ref_len;
    vsip_scalar_vi data_len;
    vsip_support_region support;
    vsip_scalar_vi lag_len;
} vsip_corr1d_attr;
typedef vsip_corr1d_attr vsip_ccorr1d_attr;
typedef vsip_corr1d_attr vsip_ccorr1d_attr_d;
typedef vsip_corr1d_attr vsip_ccorr1d_attr_f;
typedef vsip_corr1d_attr vsip_corr1d_attr_d;
typedef vsip_corr1d_attr vsip_corr1d_attr_f;

/* What a correlation of matrices takes and gives. */
typedef struct {
    vsip_scalar_mi ref_size;
    vsip_scalar_mi data_size;
    vsip_support_region support;
    vsip_scalar_mi out_size;
} vsip_corr2d_attr_f;
typedef vsip_corr2d_attr_f vsip_ccorr2d_attr_d;
typedef vsip_corr2d_attr_f vsip_ccorr2d_attr_f;
typedef vsip_corr2d_attr_f vsip_corr2d_attr_d;

/* What a FIR filter takes and gives. The length of the kernel counts both halves. */
typedef struct {
    vsip_scalar_vi kernel_len;
    vsip_symmetry symm;
    vsip_scalar_vi in_len;
    vsip_scalar_vi out_len;
    vsip_length decimation;
    vsip_obj_state state;
} vsip_fir_attr;
typedef vsip_fir_attr vsip_cfir_attr;
typedef vsip_fir_attr vsip_cfir_attr_d;
typedef vsip_fir_attr vsip_cfir_attr_f;
typedef vsip_fir_attr vsip_fir_attr_d;
typedef vsip_fir_attr vsip_fir_attr_f;
typedef vsip_fir_attr vsip_rcfir_attr;
typedef vsip_fir_attr vsip_rcfir_attr_d;
typedef vsip_fir_attr vsip_rcfir_attr_f;

/* What a transform of vectors takes and gives. */
typedef struct {
    vsip_scalar_vi input;
    vsip_scalar_vi output;
    vsip_fft_place place;
    vsip_scalar_d scale;
    vsip_fft_dir dir;
} vsip_fft_attr_d;
typedef struct {
    vsip_scalar_vi input;
    vsip_scalar_vi output;
    vsip_fft_place place;
    vsip_scalar_f scale;
    vsip_fft_dir dir;
} vsip_fft_attr_f;

/* What a transform of matrices takes and gives. */
typedef struct {
    vsip_scalar_mi input;
    vsip_scalar_mi output;
    vsip_fft_place place;
    vsip_scalar_d scale;
    vsip_fft_dir dir;
    vsip_major major;
} vsip_fftm_attr_d;
typedef struct {
    vsip_scalar_mi input;
    vsip_scalar_mi output;
    vsip_fft_place place;
    vsip_scalar_f scale;
    vsip_fft_dir dir;
    vsip_major major;
} vsip_fftm_attr_f;

/* What a transform along both axes takes and gives. */
typedef struct {
    vsip_scalar_mi input;
    vsip_scalar_mi output;
    vsip_fft_place place;
    vsip_scalar_d scale;
    vsip_fft_dir dir;
} vsip_fft2d_attr_d;
typedef struct {
    vsip_scalar_mi input;
    vsip_scalar_mi output;
    vsip_fft_place place;
    vsip_scalar_f scale;
    vsip_fft_dir dir;
} vsip_fft2d_attr_f;

/* What a transform along three axes takes and gives. */
typedef struct {
    vsip_scalar_ti input;
    vsip_scalar_ti output;
    vsip_fft_place place;
    vsip_scalar_d scale;
    vsip_fft_dir dir;
} vsip_fft3d_attr_d;
typedef struct {
    vsip_scalar_ti input;
    vsip_scalar_ti output;
    vsip_fft_place place;
    vsip_scalar_f scale;
    vsip_fft_dir dir;
} vsip_fft3d_attr_f;

/* What a recursive filter takes and gives. */
typedef struct {
    vsip_length n2nd;
    vsip_scalar_vi seg_len;
    vsip_obj_state state;
} vsip_iir_attr_f;
typedef vsip_iir_attr_f vsip_iir_attr_d;

/* The layout of a vector. */
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_cblock_d *block;
} vsip_cvattr_d;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_cblock_f *block;
} vsip_cvattr_f;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_cblock_i *block;
} vsip_cvattr_i;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_block_bl *block;
} vsip_vattr_bl;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_block_d *block;
} vsip_vattr_d;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_block_f *block;
} vsip_vattr_f;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_block_i *block;
} vsip_vattr_i;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_block_li *block;
} vsip_vattr_li;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_block_mi *block;
} vsip_vattr_mi;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_block_si *block;
} vsip_vattr_si;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_block_ti *block;
} vsip_vattr_ti;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_block_uc *block;
} vsip_vattr_uc;
typedef struct {
    vsip_offset offset;
    vsip_stride stride;
    vsip_length length;
    vsip_block_vi *block;
} vsip_vattr_vi;

/* The layout of a matrix. row_length is the number of columns. */
typedef struct {
    vsip_offset offset;
    vsip_stride row_stride;
    vsip_length row_length;
    vsip_stride col_stride;
    vsip_length col_length;
    vsip_cblock_d *block;
} vsip_cmattr_d;
typedef struct {
    vsip_offset offset;
    vsip_stride row_stride;
    vsip_length row_length;
    vsip_stride col_stride;
    vsip_length col_length;
    vsip_cblock_f *block;
} vsip_cmattr_f;
typedef struct {
    vsip_offset offset;
    vsip_stride row_stride;
    vsip_length row_length;
    vsip_stride col_stride;
    vsip_length col_length;
    vsip_cblock_i *block;
} vsip_cmattr_i;
typedef struct {
    vsip_offset offset;
    vsip_stride row_stride;
    vsip_length row_length;
    vsip_stride col_stride;
    vsip_length col_length;
    vsip_block_bl *block;
} vsip_mattr_bl;
typedef struct {
    vsip_offset offset;
    vsip_stride row_stride;
    vsip_length row_length;
    vsip_stride col_stride;
    vsip_length col_length;
    vsip_block_d *block;
} vsip_mattr_d;
typedef struct {
    vsip_offset offset;
    vsip_stride row_stride;
    vsip_length row_length;
    vsip_stride col_stride;
    vsip_length col_length;
    vsip_block_f *block;
} vsip_mattr_f;
typedef struct {
    vsip_offset offset;
    vsip_stride row_stride;
    vsip_length row_length;
    vsip_stride col_stride;
    vsip_length col_length;
    vsip_block_i *block;
} vsip_mattr_i;
typedef struct {
    vsip_offset offset;
    vsip_stride row_stride;
    vsip_length row_length;
    vsip_stride col_stride;
    vsip_length col_length;
    vsip_block_li *block;
} vsip_mattr_li;
typedef struct {
    vsip_offset offset;
    vsip_stride row_stride;
    vsip_length row_length;
    vsip_stride col_stride;
    vsip_length col_length;
    vsip_block_si *block;
} vsip_mattr_si;
typedef struct {
    vsip_offset offset;
    vsip_stride row_stride;
    vsip_length row_length;
    vsip_stride col_stride;
    vsip_length col_length;
    vsip_block_uc *block;
} vsip_mattr_uc;

/* The layout of a tensor. */
typedef struct {
    vsip_offset offset;
    vsip_length z_length;
    vsip_stride z_stride;
    vsip_length y_length;
    vsip_stride y_stride;
    vsip_length x_length;
    vsip_stride x_stride;
    vsip_cblock_d *block;
} vsip_ctattr_d;
typedef struct {
    vsip_offset offset;
    vsip_length z_length;
    vsip_stride z_stride;
    vsip_length y_length;
    vsip_stride y_stride;
    vsip_length x_length;
    vsip_stride x_stride;
    vsip_cblock_f *block;
} vsip_ctattr_f;
typedef struct {
    vsip_offset offset;
    vsip_length z_length;
    vsip_stride z_stride;
    vsip_length y_length;
    vsip_stride y_stride;
    vsip_length x_length;
    vsip_stride x_stride;
    vsip_cblock_i *block;
} vsip_ctattr_i;
typedef struct {
    vsip_offset offset;
    vsip_length z_length;
    vsip_stride z_stride;
    vsip_length y_length;
    vsip_stride y_stride;
    vsip_length x_length;
    vsip_stride x_stride;
    vsip_block_bl *block;
} vsip_tattr_bl;
typedef struct {
    vsip_offset offset;
    vsip_length z_length;
    vsip_stride z_stride;
    vsip_length y_length;
    vsip_stride y_stride;
    vsip_length x_length;
    vsip_stride x_stride;
    vsip_block_d *block;
} vsip_tattr_d;
typedef struct {
    vsip_offset offset;
    vsip_length z_length;
    vsip_stride z_stride;
    vsip_length y_length;
    vsip_stride y_stride;
    vsip_length x_length;
    vsip_stride x_stride;
    vsip_block_f *block;
} vsip_tattr_f;
typedef struct {
    vsip_offset offset;
    vsip_length z_length;
    vsip_stride z_stride;
    vsip_length y_length;
    vsip_stride y_stride;
    vsip_length x_length;
    vsip_stride x_stride;
    vsip_block_i *block;
} vsip_tattr_i;
typedef struct {
    vsip_offset offset;
    vsip_length z_length;
    vsip_stride z_stride;
    vsip_length y_length;
    vsip_stride y_stride;
    vsip_length x_length;
    vsip_stride x_stride;
    vsip_block_li *block;
} vsip_tattr_li;
typedef struct {
    vsip_offset offset;
    vsip_length z_length;
    vsip_stride z_stride;
    vsip_length y_length;
    vsip_stride y_stride;
    vsip_length x_length;
    vsip_stride x_stride;
    vsip_block_si *block;
} vsip_tattr_si;
typedef struct {
    vsip_offset offset;
    vsip_length z_length;
    vsip_stride z_stride;
    vsip_length y_length;
    vsip_stride y_stride;
    vsip_length x_length;
    vsip_stride x_stride;
    vsip_block_uc *block;
} vsip_tattr_uc;

/* The layout of a buffer. The pointers are valid while its object lives, and attrib has no block.
   */
typedef struct {
    vsip_cmattr_d *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_cmdataattr_d;
typedef struct {
    vsip_cmattr_f *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_cmdataattr_f;
typedef struct {
    vsip_cmattr_i *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_cmdataattr_i;
typedef struct {
    vsip_ctattr_d *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_ctdataattr_d;
typedef struct {
    vsip_ctattr_f *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_ctdataattr_f;
typedef struct {
    vsip_ctattr_i *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_ctdataattr_i;
typedef struct {
    vsip_cvattr_d *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_cvdataattr_d;
typedef struct {
    vsip_cvattr_f *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_cvdataattr_f;
typedef struct {
    vsip_cvattr_i *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_cvdataattr_i;
typedef struct {
    vsip_mattr_bl *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_mdataattr_bl;
typedef struct {
    vsip_mattr_d *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_mdataattr_d;
typedef struct {
    vsip_mattr_f *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_mdataattr_f;
typedef struct {
    vsip_mattr_i *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_mdataattr_i;
typedef struct {
    vsip_tattr_bl *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_tdataattr_bl;
typedef struct {
    vsip_tattr_d *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_tdataattr_d;
typedef struct {
    vsip_tattr_f *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_tdataattr_f;
typedef struct {
    vsip_tattr_i *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_tdataattr_i;
typedef struct {
    vsip_vattr_bl *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_vdataattr_bl;
typedef struct {
    vsip_vattr_d *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_vdataattr_d;
typedef struct {
    vsip_vattr_f *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_vdataattr_f;
typedef struct {
    vsip_vattr_i *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_vdataattr_i;
typedef struct {
    vsip_vattr_mi *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_vdataattr_mi;
typedef struct {
    vsip_vattr_ti *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_vdataattr_ti;
typedef struct {
    vsip_vattr_vi *attrib;
    vsip_datalayout *layout;
    vsip_dda_sync_policy sync_policy;
} vsip_dda_vdataattr_vi;

/* What the library has done so far. It is no part of the standard. */
typedef struct {
    vsip_length cpu_kernels;
    vsip_length gpu_kernels;
    vsip_length gpu_transfers;
    vsip_length bytes_in_use;
    vsip_length peak_bytes;
} vsip_ext_stats;

/* ---- arrange: interpolate ---- */

/* (x0, y0, x, result): The values at x, from samples y0 at the rising places x0. Beyond an end, the
   end's value holds. Of two samples that are equally near, the later is the nearest. */
void vsip_vinterp_linear_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vinterp_linear_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);
void vsip_vinterp_nearest_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vinterp_nearest_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (x0, y0, major, x, result): The same as for a vector, along each row or each column of y0. */
void vsip_minterp_linear_d(const vsip_vview_d *, const vsip_mview_d *, vsip_major, const vsip_vview_d *, const vsip_mview_d *);
void vsip_minterp_linear_f(const vsip_vview_f *, const vsip_mview_f *, vsip_major, const vsip_vview_f *, const vsip_mview_f *);
void vsip_minterp_nearest_d(const vsip_vview_d *, const vsip_mview_d *, vsip_major, const vsip_vview_d *, const vsip_mview_d *);
void vsip_minterp_nearest_f(const vsip_vview_f *, const vsip_mview_f *, vsip_major, const vsip_vview_f *, const vsip_mview_f *);

/* (most_samples): An object for splines through as many as most_samples, which is 3 or more. */
vsip_spline_d *vsip_spline_create_d(vsip_length);
vsip_spline_f *vsip_spline_create_f(vsip_length);

/* (x0, y0, spline, x, result): The values at x of the natural cubic spline through samples y0 at
   the rising places x0. Beyond an end, the end's value holds. */
void vsip_vinterp_spline_d(const vsip_vview_d *, const vsip_vview_d *, vsip_spline_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vinterp_spline_f(const vsip_vview_f *, const vsip_vview_f *, vsip_spline_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (x0, y0, spline, major, x, result): The same as for a vector, along each row or each column of
   y0. */
void vsip_minterp_spline_d(const vsip_vview_d *, const vsip_mview_d *, vsip_spline_d *, vsip_major, const vsip_vview_d *, const vsip_mview_d *);
void vsip_minterp_spline_f(const vsip_vview_f *, const vsip_mview_f *, vsip_spline_f *, vsip_major, const vsip_vview_f *, const vsip_mview_f *);

/* (spline): Frees the object, unless it is NULL. */
void vsip_spline_destroy_d(vsip_spline_d *);
void vsip_spline_destroy_f(vsip_spline_f *);

/* ---- arrange: permute ---- */

/* (m, n, major): An object that reorders the rows or the columns of m x n matrices, of any type. */
vsip_permute *vsip_cmpermute_create_d(vsip_length, vsip_length, vsip_major);
vsip_permute *vsip_cmpermute_create_f(vsip_length, vsip_length, vsip_major);
vsip_permute *vsip_mpermute_create_d(vsip_length, vsip_length, vsip_major);
vsip_permute *vsip_mpermute_create_f(vsip_length, vsip_length, vsip_major);

/* (permutation, order): Gives the object a copy of order, which has each index once, and returns
   the object. That may be NULL. */
vsip_permute *vsip_permute_init(vsip_permute *, const vsip_vview_vi *);

/* (a, permutation, result): Row or column k of the result is row or column order[k] of a. */
void vsip_cmpermute_d(const vsip_cmview_d *, const vsip_permute *, const vsip_cmview_d *);
void vsip_cmpermute_f(const vsip_cmview_f *, const vsip_permute *, const vsip_cmview_f *);
void vsip_mpermute_d(const vsip_mview_d *, const vsip_permute *, const vsip_mview_d *);
void vsip_mpermute_f(const vsip_mview_f *, const vsip_permute *, const vsip_mview_f *);

/* (a, major, order, result): Row or column k of the result is row or column order[k] of a. order is
   not changed. */
void vsip_cmpermute_once_d(const vsip_cmview_d *, vsip_major, const vsip_vview_vi *, const vsip_cmview_d *);
void vsip_cmpermute_once_f(const vsip_cmview_f *, vsip_major, const vsip_vview_vi *, const vsip_cmview_f *);
void vsip_mpermute_once_d(const vsip_mview_d *, vsip_major, const vsip_vview_vi *, const vsip_mview_d *);
void vsip_mpermute_once_f(const vsip_mview_f *, vsip_major, const vsip_vview_vi *, const vsip_mview_f *);

/* (permutation): Frees the object, unless it is NULL. */
void vsip_permute_destroy(vsip_permute *);

/* ---- arrange: sort ---- */

/* (a, mode, direction, fill, indices): Sorts a, and moves the elements of indices in the same way,
   unless that is NULL. If fill is true they start as 0, 1, 2 and so on. Equal elements keep their
   order, and NaN counts as the greatest. */
void vsip_vsortip_d(const vsip_vview_d *, vsip_sort_mode, vsip_sort_dir, vsip_scalar_bl, const vsip_vview_vi *);
void vsip_vsortip_f(const vsip_vview_f *, vsip_sort_mode, vsip_sort_dir, vsip_scalar_bl, const vsip_vview_vi *);
void vsip_vsortip_i(const vsip_vview_i *, vsip_sort_mode, vsip_sort_dir, vsip_scalar_bl, const vsip_vview_vi *);
void vsip_vsortip_li(const vsip_vview_li *, vsip_sort_mode, vsip_sort_dir, vsip_scalar_bl, const vsip_vview_vi *);
void vsip_vsortip_vi(const vsip_vview_vi *, vsip_sort_mode, vsip_sort_dir, vsip_scalar_bl, const vsip_vview_vi *);

/* ---- elementwise: arithmetic ---- */

/* (a, b, result): a + b. */
void vsip_cmadd_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmadd_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvadd_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvadd_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_madd_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_madd_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_madd_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_i *);
void vsip_madd_li(const vsip_mview_li *, const vsip_mview_li *, const vsip_mview_li *);
void vsip_madd_si(const vsip_mview_si *, const vsip_mview_si *, const vsip_mview_si *);
void vsip_vadd_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vadd_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);
void vsip_vadd_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_i *);
void vsip_vadd_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_li *);
void vsip_vadd_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_si *);
void vsip_vadd_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_uc *);
void vsip_vadd_vi(const vsip_vview_vi *, const vsip_vview_vi *, const vsip_vview_vi *);

/* (a, b, result): a + b, for a real a. */
void vsip_rcmadd_d(const vsip_mview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_rcmadd_f(const vsip_mview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_rcvadd_d(const vsip_vview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_rcvadd_f(const vsip_vview_f *, const vsip_cvview_f *, const vsip_cvview_f *);

/* (alpha, b, result): alpha + b. */
void vsip_csmadd_d(vsip_cscalar_d, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_csmadd_f(vsip_cscalar_f, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_csvadd_d(vsip_cscalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_csvadd_f(vsip_cscalar_f, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_smadd_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_d *);
void vsip_smadd_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_f *);
void vsip_smadd_i(vsip_scalar_i, const vsip_mview_i *, const vsip_mview_i *);
void vsip_smadd_li(vsip_scalar_li, const vsip_mview_li *, const vsip_mview_li *);
void vsip_smadd_si(vsip_scalar_si, const vsip_mview_si *, const vsip_mview_si *);
void vsip_svadd_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_d *);
void vsip_svadd_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_f *);
void vsip_svadd_i(vsip_scalar_i, const vsip_vview_i *, const vsip_vview_i *);
void vsip_svadd_li(vsip_scalar_li, const vsip_vview_li *, const vsip_vview_li *);
void vsip_svadd_si(vsip_scalar_si, const vsip_vview_si *, const vsip_vview_si *);
void vsip_svadd_uc(vsip_scalar_uc, const vsip_vview_uc *, const vsip_vview_uc *);
void vsip_svadd_vi(vsip_scalar_vi, const vsip_vview_vi *, const vsip_vview_vi *);

/* (alpha, b, result): alpha + b, for a real alpha. */
void vsip_rscmadd_d(vsip_scalar_d, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_rscmadd_f(vsip_scalar_f, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_rscvadd_d(vsip_scalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_rscvadd_f(vsip_scalar_f, const vsip_cvview_f *, const vsip_cvview_f *);

/* (a, b, result): a - b. */
void vsip_cmsub_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmsub_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvsub_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvsub_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_msub_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_msub_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_msub_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_i *);
void vsip_msub_li(const vsip_mview_li *, const vsip_mview_li *, const vsip_mview_li *);
void vsip_msub_si(const vsip_mview_si *, const vsip_mview_si *, const vsip_mview_si *);
void vsip_vsub_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vsub_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);
void vsip_vsub_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_i *);
void vsip_vsub_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_li *);
void vsip_vsub_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_si *);
void vsip_vsub_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_uc *);
void vsip_vsub_vi(const vsip_vview_vi *, const vsip_vview_vi *, const vsip_vview_vi *);

/* (a, b, result): a - b, for a real a. */
void vsip_rcmsub_d(const vsip_mview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_rcmsub_f(const vsip_mview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_rcvsub_d(const vsip_vview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_rcvsub_f(const vsip_vview_f *, const vsip_cvview_f *, const vsip_cvview_f *);

/* (a, b, result): a - b, for a real b. */
void vsip_crmsub_d(const vsip_cmview_d *, const vsip_mview_d *, const vsip_cmview_d *);
void vsip_crmsub_f(const vsip_cmview_f *, const vsip_mview_f *, const vsip_cmview_f *);
void vsip_crvsub_d(const vsip_cvview_d *, const vsip_vview_d *, const vsip_cvview_d *);
void vsip_crvsub_f(const vsip_cvview_f *, const vsip_vview_f *, const vsip_cvview_f *);

/* (alpha, b, result): alpha - b. */
void vsip_csmsub_d(vsip_cscalar_d, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_csmsub_f(vsip_cscalar_f, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_csvsub_d(vsip_cscalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_csvsub_f(vsip_cscalar_f, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_smsub_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_d *);
void vsip_smsub_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_f *);
void vsip_smsub_i(vsip_scalar_i, const vsip_mview_i *, const vsip_mview_i *);
void vsip_smsub_li(vsip_scalar_li, const vsip_mview_li *, const vsip_mview_li *);
void vsip_smsub_si(vsip_scalar_si, const vsip_mview_si *, const vsip_mview_si *);
void vsip_svsub_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_d *);
void vsip_svsub_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_f *);
void vsip_svsub_i(vsip_scalar_i, const vsip_vview_i *, const vsip_vview_i *);
void vsip_svsub_li(vsip_scalar_li, const vsip_vview_li *, const vsip_vview_li *);
void vsip_svsub_si(vsip_scalar_si, const vsip_vview_si *, const vsip_vview_si *);
void vsip_svsub_uc(vsip_scalar_uc, const vsip_vview_uc *, const vsip_vview_uc *);
void vsip_svsub_vi(vsip_scalar_vi, const vsip_vview_vi *, const vsip_vview_vi *);

/* (alpha, b, result): alpha - b, for a real alpha. */
void vsip_rscmsub_d(vsip_scalar_d, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_rscmsub_f(vsip_scalar_f, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_rscvsub_d(vsip_scalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_rscvsub_f(vsip_scalar_f, const vsip_cvview_f *, const vsip_cvview_f *);

/* (a, result): -a. */
void vsip_cmneg_d(const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmneg_f(const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvneg_d(const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvneg_f(const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mneg_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mneg_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_mneg_i(const vsip_mview_i *, const vsip_mview_i *);
void vsip_mneg_li(const vsip_mview_li *, const vsip_mview_li *);
void vsip_mneg_si(const vsip_mview_si *, const vsip_mview_si *);
void vsip_vneg_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vneg_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vneg_i(const vsip_vview_i *, const vsip_vview_i *);
void vsip_vneg_li(const vsip_vview_li *, const vsip_vview_li *);
void vsip_vneg_si(const vsip_vview_si *, const vsip_vview_si *);

/* (a, b, result): a * b. */
void vsip_cmmul_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmmul_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvmul_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvmul_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mmul_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mmul_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_mmul_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_i *);
void vsip_mmul_li(const vsip_mview_li *, const vsip_mview_li *, const vsip_mview_li *);
void vsip_mmul_si(const vsip_mview_si *, const vsip_mview_si *, const vsip_mview_si *);
void vsip_vmul_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vmul_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);
void vsip_vmul_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_i *);
void vsip_vmul_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_li *);
void vsip_vmul_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_si *);
void vsip_vmul_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_uc *);
void vsip_vmul_vi(const vsip_vview_vi *, const vsip_vview_vi *, const vsip_vview_vi *);

/* (a, b, result): a * b, for a real a. */
void vsip_rcmmul_d(const vsip_mview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_rcmmul_f(const vsip_mview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_rcvmul_d(const vsip_vview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_rcvmul_f(const vsip_vview_f *, const vsip_cvview_f *, const vsip_cvview_f *);

/* (a, b, result): a * conj(b). */
void vsip_cmjmul_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmjmul_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvjmul_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvjmul_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);

/* (alpha, b, result): alpha * b. */
void vsip_csmmul_d(vsip_cscalar_d, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_csmmul_f(vsip_cscalar_f, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_csvmul_d(vsip_cscalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_csvmul_f(vsip_cscalar_f, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_smmul_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_d *);
void vsip_smmul_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_f *);
void vsip_smmul_i(vsip_scalar_i, const vsip_mview_i *, const vsip_mview_i *);
void vsip_smmul_li(vsip_scalar_li, const vsip_mview_li *, const vsip_mview_li *);
void vsip_smmul_si(vsip_scalar_si, const vsip_mview_si *, const vsip_mview_si *);
void vsip_svmul_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_d *);
void vsip_svmul_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_f *);
void vsip_svmul_i(vsip_scalar_i, const vsip_vview_i *, const vsip_vview_i *);
void vsip_svmul_li(vsip_scalar_li, const vsip_vview_li *, const vsip_vview_li *);
void vsip_svmul_si(vsip_scalar_si, const vsip_vview_si *, const vsip_vview_si *);
void vsip_svmul_uc(vsip_scalar_uc, const vsip_vview_uc *, const vsip_vview_uc *);
void vsip_svmul_vi(vsip_scalar_vi, const vsip_vview_vi *, const vsip_vview_vi *);

/* (alpha, b, result): alpha * b, for a real alpha. */
void vsip_rscmmul_d(vsip_scalar_d, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_rscmmul_f(vsip_scalar_f, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_rscvmul_d(vsip_scalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_rscvmul_f(vsip_scalar_f, const vsip_cvview_f *, const vsip_cvview_f *);

/* (a, b, major, result): a times each row of b, or each column. */
void vsip_cvmmul_d(const vsip_cvview_d *, const vsip_cmview_d *, vsip_major, const vsip_cmview_d *);
void vsip_cvmmul_f(const vsip_cvview_f *, const vsip_cmview_f *, vsip_major, const vsip_cmview_f *);
void vsip_vmmul_d(const vsip_vview_d *, const vsip_mview_d *, vsip_major, const vsip_mview_d *);
void vsip_vmmul_f(const vsip_vview_f *, const vsip_mview_f *, vsip_major, const vsip_mview_f *);

/* (a, b, major, result): A real a times each row of b, or each column. */
void vsip_rvcmmul_d(const vsip_vview_d *, const vsip_cmview_d *, vsip_major, const vsip_cmview_d *);
void vsip_rvcmmul_f(const vsip_vview_f *, const vsip_cmview_f *, vsip_major, const vsip_cmview_f *);

/* (a, result): a * a. */
void vsip_msq_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_msq_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vsq_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vsq_f(const vsip_vview_f *, const vsip_vview_f *);

/* (a, b, result): a / b. */
void vsip_cmdiv_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmdiv_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvdiv_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvdiv_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mdiv_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mdiv_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_vdiv_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vdiv_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, b, result): a / b, for a real a. */
void vsip_rcmdiv_d(const vsip_mview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_rcmdiv_f(const vsip_mview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_rcvdiv_d(const vsip_vview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_rcvdiv_f(const vsip_vview_f *, const vsip_cvview_f *, const vsip_cvview_f *);

/* (a, b, result): a / b, for a real b. */
void vsip_crmdiv_d(const vsip_cmview_d *, const vsip_mview_d *, const vsip_cmview_d *);
void vsip_crmdiv_f(const vsip_cmview_f *, const vsip_mview_f *, const vsip_cmview_f *);
void vsip_crvdiv_d(const vsip_cvview_d *, const vsip_vview_d *, const vsip_cvview_d *);
void vsip_crvdiv_f(const vsip_cvview_f *, const vsip_vview_f *, const vsip_cvview_f *);

/* (alpha, b, result): alpha / b. */
void vsip_csmdiv_d(vsip_cscalar_d, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_csmdiv_f(vsip_cscalar_f, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_csvdiv_d(vsip_cscalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_csvdiv_f(vsip_cscalar_f, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_smdiv_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_d *);
void vsip_smdiv_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_f *);
void vsip_svdiv_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_d *);
void vsip_svdiv_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_f *);

/* (alpha, b, result): alpha / b, for a real alpha. */
void vsip_rscmdiv_d(vsip_scalar_d, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_rscmdiv_f(vsip_scalar_f, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_rscvdiv_d(vsip_scalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_rscvdiv_f(vsip_scalar_f, const vsip_cvview_f *, const vsip_cvview_f *);

/* (a, beta, result): a / beta, for a real beta. */
void vsip_cmrsdiv_d(const vsip_cmview_d *, vsip_scalar_d, const vsip_cmview_d *);
void vsip_cmrsdiv_f(const vsip_cmview_f *, vsip_scalar_f, const vsip_cmview_f *);
void vsip_cvrsdiv_d(const vsip_cvview_d *, vsip_scalar_d, const vsip_cvview_d *);
void vsip_cvrsdiv_f(const vsip_cvview_f *, vsip_scalar_f, const vsip_cvview_f *);
void vsip_msdiv_d(const vsip_mview_d *, vsip_scalar_d, const vsip_mview_d *);
void vsip_msdiv_f(const vsip_mview_f *, vsip_scalar_f, const vsip_mview_f *);
void vsip_vsdiv_d(const vsip_vview_d *, vsip_scalar_d, const vsip_vview_d *);
void vsip_vsdiv_f(const vsip_vview_f *, vsip_scalar_f, const vsip_vview_f *);

/* (a, result): 1 / a. */
void vsip_cmrecip_d(const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmrecip_f(const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvrecip_d(const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvrecip_f(const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mrecip_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mrecip_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vrecip_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vrecip_f(const vsip_vview_f *, const vsip_vview_f *);

/* ---- elementwise: complex ---- */

/* (a, result): The real part, the imaginary part, or the angle from -pi to pi. */
void vsip_marg_d(const vsip_cmview_d *, const vsip_mview_d *);
void vsip_marg_f(const vsip_cmview_f *, const vsip_mview_f *);
void vsip_mimag_d(const vsip_cmview_d *, const vsip_mview_d *);
void vsip_mimag_f(const vsip_cmview_f *, const vsip_mview_f *);
void vsip_mreal_d(const vsip_cmview_d *, const vsip_mview_d *);
void vsip_mreal_f(const vsip_cmview_f *, const vsip_mview_f *);
void vsip_varg_d(const vsip_cvview_d *, const vsip_vview_d *);
void vsip_varg_f(const vsip_cvview_f *, const vsip_vview_f *);
void vsip_vimag_d(const vsip_cvview_d *, const vsip_vview_d *);
void vsip_vimag_f(const vsip_cvview_f *, const vsip_vview_f *);
void vsip_vreal_d(const vsip_cvview_d *, const vsip_vview_d *);
void vsip_vreal_f(const vsip_cvview_f *, const vsip_vview_f *);

/* (a, result): The squared magnitude. */
void vsip_mcmagsq_d(const vsip_cmview_d *, const vsip_mview_d *);
void vsip_mcmagsq_f(const vsip_cmview_f *, const vsip_mview_f *);
void vsip_vcmagsq_d(const vsip_cvview_d *, const vsip_vview_d *);
void vsip_vcmagsq_f(const vsip_cvview_f *, const vsip_vview_f *);

/* (a, radius, angle): The magnitude and the angle. */
void vsip_mpolar_d(const vsip_cmview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mpolar_f(const vsip_cmview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_vpolar_d(const vsip_cvview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vpolar_f(const vsip_cvview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, result): The conjugate. */
void vsip_cmconj_d(const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmconj_f(const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvconj_d(const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvconj_f(const vsip_cvview_f *, const vsip_cvview_f *);

/* (re, im, result): re + j * im. */
void vsip_mcmplx_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_cmview_d *);
void vsip_mcmplx_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_cmview_f *);
void vsip_vcmplx_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_cvview_d *);
void vsip_vcmplx_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_cvview_f *);

/* (radius, angle, result): radius * exp(j * angle). */
void vsip_mrect_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_cmview_d *);
void vsip_mrect_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_cmview_f *);
void vsip_vrect_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_cvview_d *);
void vsip_vrect_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_cvview_f *);

/* (angle, result): exp(j * angle). */
void vsip_meuler_d(const vsip_mview_d *, const vsip_cmview_d *);
void vsip_meuler_f(const vsip_mview_f *, const vsip_cmview_f *);
void vsip_veuler_d(const vsip_vview_d *, const vsip_cvview_d *);
void vsip_veuler_f(const vsip_vview_f *, const vsip_cvview_f *);

/* (a, nu, phi, result): a[k] * exp(j * (k * nu + phi)), with the phase in double precision. Returns
   the phi that carries on from there, length * nu + phi. */
vsip_scalar_d vsip_cvmodulate_d(const vsip_cvview_d *, vsip_scalar_d, vsip_scalar_d, const vsip_cvview_d *);
vsip_scalar_f vsip_cvmodulate_f(const vsip_cvview_f *, vsip_scalar_f, vsip_scalar_f, const vsip_cvview_f *);
vsip_scalar_d vsip_vmodulate_d(const vsip_vview_d *, vsip_scalar_d, vsip_scalar_d, const vsip_cvview_d *);
vsip_scalar_f vsip_vmodulate_f(const vsip_vview_f *, vsip_scalar_f, vsip_scalar_f, const vsip_cvview_f *);

/* ---- elementwise: copies ---- */

/* (value, result): Sets every element to value. */
void vsip_cmfill_d(vsip_cscalar_d, const vsip_cmview_d *);
void vsip_cmfill_f(vsip_cscalar_f, const vsip_cmview_f *);
void vsip_cvfill_d(vsip_cscalar_d, const vsip_cvview_d *);
void vsip_cvfill_f(vsip_cscalar_f, const vsip_cvview_f *);
void vsip_mfill_d(vsip_scalar_d, const vsip_mview_d *);
void vsip_mfill_f(vsip_scalar_f, const vsip_mview_f *);
void vsip_mfill_i(vsip_scalar_i, const vsip_mview_i *);
void vsip_mfill_li(vsip_scalar_li, const vsip_mview_li *);
void vsip_mfill_si(vsip_scalar_si, const vsip_mview_si *);
void vsip_mfill_uc(vsip_scalar_uc, const vsip_mview_uc *);
void vsip_vfill_d(vsip_scalar_d, const vsip_vview_d *);
void vsip_vfill_f(vsip_scalar_f, const vsip_vview_f *);
void vsip_vfill_i(vsip_scalar_i, const vsip_vview_i *);
void vsip_vfill_li(vsip_scalar_li, const vsip_vview_li *);
void vsip_vfill_si(vsip_scalar_si, const vsip_vview_si *);
void vsip_vfill_uc(vsip_scalar_uc, const vsip_vview_uc *);
void vsip_vfill_vi(vsip_scalar_vi, const vsip_vview_vi *);

/* (start, step, result): Sets element k to start + k * step. */
void vsip_vramp_d(vsip_scalar_d, vsip_scalar_d, const vsip_vview_d *);
void vsip_vramp_f(vsip_scalar_f, vsip_scalar_f, const vsip_vview_f *);
void vsip_vramp_i(vsip_scalar_i, vsip_scalar_i, const vsip_vview_i *);
void vsip_vramp_li(vsip_scalar_li, vsip_scalar_li, const vsip_vview_li *);
void vsip_vramp_si(vsip_scalar_si, vsip_scalar_si, const vsip_vview_si *);
void vsip_vramp_uc(vsip_scalar_uc, vsip_scalar_uc, const vsip_vview_uc *);
void vsip_vramp_vi(vsip_scalar_vi, vsip_scalar_vi, const vsip_vview_vi *);

/* (a, result): Converts as C does. A float that is outside an integer's range saturates, and NaN
   gives 0. */
void vsip_cmcopy_d_d(const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmcopy_d_f(const vsip_cmview_d *, const vsip_cmview_f *);
void vsip_cmcopy_f_d(const vsip_cmview_f *, const vsip_cmview_d *);
void vsip_cmcopy_f_f(const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_ctcopy_d_d(const vsip_ctview_d *, const vsip_ctview_d *);
void vsip_ctcopy_d_f(const vsip_ctview_d *, const vsip_ctview_f *);
void vsip_ctcopy_f_d(const vsip_ctview_f *, const vsip_ctview_d *);
void vsip_ctcopy_f_f(const vsip_ctview_f *, const vsip_ctview_f *);
void vsip_cvcopy_d_d(const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvcopy_d_f(const vsip_cvview_d *, const vsip_cvview_f *);
void vsip_cvcopy_f_d(const vsip_cvview_f *, const vsip_cvview_d *);
void vsip_cvcopy_f_f(const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mcopy_bl_bl(const vsip_mview_bl *, const vsip_mview_bl *);
void vsip_mcopy_bl_d(const vsip_mview_bl *, const vsip_mview_d *);
void vsip_mcopy_bl_f(const vsip_mview_bl *, const vsip_mview_f *);
void vsip_mcopy_d_bl(const vsip_mview_d *, const vsip_mview_bl *);
void vsip_mcopy_d_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mcopy_d_f(const vsip_mview_d *, const vsip_mview_f *);
void vsip_mcopy_d_i(const vsip_mview_d *, const vsip_mview_i *);
void vsip_mcopy_d_li(const vsip_mview_d *, const vsip_mview_li *);
void vsip_mcopy_d_si(const vsip_mview_d *, const vsip_mview_si *);
void vsip_mcopy_d_uc(const vsip_mview_d *, const vsip_mview_uc *);
void vsip_mcopy_f_bl(const vsip_mview_f *, const vsip_mview_bl *);
void vsip_mcopy_f_d(const vsip_mview_f *, const vsip_mview_d *);
void vsip_mcopy_f_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_mcopy_f_i(const vsip_mview_f *, const vsip_mview_i *);
void vsip_mcopy_f_li(const vsip_mview_f *, const vsip_mview_li *);
void vsip_mcopy_f_si(const vsip_mview_f *, const vsip_mview_si *);
void vsip_mcopy_f_uc(const vsip_mview_f *, const vsip_mview_uc *);
void vsip_mcopy_i_d(const vsip_mview_i *, const vsip_mview_d *);
void vsip_mcopy_i_f(const vsip_mview_i *, const vsip_mview_f *);
void vsip_mcopy_i_i(const vsip_mview_i *, const vsip_mview_i *);
void vsip_mcopy_i_li(const vsip_mview_i *, const vsip_mview_li *);
void vsip_mcopy_i_si(const vsip_mview_i *, const vsip_mview_si *);
void vsip_mcopy_i_uc(const vsip_mview_i *, const vsip_mview_uc *);
void vsip_mcopy_li_d(const vsip_mview_li *, const vsip_mview_d *);
void vsip_mcopy_li_f(const vsip_mview_li *, const vsip_mview_f *);
void vsip_mcopy_li_i(const vsip_mview_li *, const vsip_mview_i *);
void vsip_mcopy_li_li(const vsip_mview_li *, const vsip_mview_li *);
void vsip_mcopy_si_d(const vsip_mview_si *, const vsip_mview_d *);
void vsip_mcopy_si_f(const vsip_mview_si *, const vsip_mview_f *);
void vsip_mcopy_si_i(const vsip_mview_si *, const vsip_mview_i *);
void vsip_mcopy_si_si(const vsip_mview_si *, const vsip_mview_si *);
void vsip_mcopy_uc_d(const vsip_mview_uc *, const vsip_mview_d *);
void vsip_mcopy_uc_f(const vsip_mview_uc *, const vsip_mview_f *);
void vsip_mcopy_uc_i(const vsip_mview_uc *, const vsip_mview_i *);
void vsip_mcopy_uc_uc(const vsip_mview_uc *, const vsip_mview_uc *);
void vsip_tcopy_bl_bl(const vsip_tview_bl *, const vsip_tview_bl *);
void vsip_tcopy_bl_d(const vsip_tview_bl *, const vsip_tview_d *);
void vsip_tcopy_bl_f(const vsip_tview_bl *, const vsip_tview_f *);
void vsip_tcopy_d_bl(const vsip_tview_d *, const vsip_tview_bl *);
void vsip_tcopy_d_d(const vsip_tview_d *, const vsip_tview_d *);
void vsip_tcopy_d_f(const vsip_tview_d *, const vsip_tview_f *);
void vsip_tcopy_d_i(const vsip_tview_d *, const vsip_tview_i *);
void vsip_tcopy_d_li(const vsip_tview_d *, const vsip_tview_li *);
void vsip_tcopy_d_si(const vsip_tview_d *, const vsip_tview_si *);
void vsip_tcopy_d_uc(const vsip_tview_d *, const vsip_tview_uc *);
void vsip_tcopy_f_bl(const vsip_tview_f *, const vsip_tview_bl *);
void vsip_tcopy_f_d(const vsip_tview_f *, const vsip_tview_d *);
void vsip_tcopy_f_f(const vsip_tview_f *, const vsip_tview_f *);
void vsip_tcopy_f_i(const vsip_tview_f *, const vsip_tview_i *);
void vsip_tcopy_f_li(const vsip_tview_f *, const vsip_tview_li *);
void vsip_tcopy_f_si(const vsip_tview_f *, const vsip_tview_si *);
void vsip_tcopy_f_uc(const vsip_tview_f *, const vsip_tview_uc *);
void vsip_tcopy_i_d(const vsip_tview_i *, const vsip_tview_d *);
void vsip_tcopy_i_f(const vsip_tview_i *, const vsip_tview_f *);
void vsip_tcopy_i_i(const vsip_tview_i *, const vsip_tview_i *);
void vsip_tcopy_i_li(const vsip_tview_i *, const vsip_tview_li *);
void vsip_tcopy_i_si(const vsip_tview_i *, const vsip_tview_si *);
void vsip_tcopy_i_uc(const vsip_tview_i *, const vsip_tview_uc *);
void vsip_tcopy_li_d(const vsip_tview_li *, const vsip_tview_d *);
void vsip_tcopy_li_f(const vsip_tview_li *, const vsip_tview_f *);
void vsip_tcopy_li_i(const vsip_tview_li *, const vsip_tview_i *);
void vsip_tcopy_li_li(const vsip_tview_li *, const vsip_tview_li *);
void vsip_tcopy_si_d(const vsip_tview_si *, const vsip_tview_d *);
void vsip_tcopy_si_f(const vsip_tview_si *, const vsip_tview_f *);
void vsip_tcopy_si_i(const vsip_tview_si *, const vsip_tview_i *);
void vsip_tcopy_si_si(const vsip_tview_si *, const vsip_tview_si *);
void vsip_tcopy_uc_d(const vsip_tview_uc *, const vsip_tview_d *);
void vsip_tcopy_uc_f(const vsip_tview_uc *, const vsip_tview_f *);
void vsip_tcopy_uc_i(const vsip_tview_uc *, const vsip_tview_i *);
void vsip_tcopy_uc_uc(const vsip_tview_uc *, const vsip_tview_uc *);
void vsip_vcopy_bl_bl(const vsip_vview_bl *, const vsip_vview_bl *);
void vsip_vcopy_bl_d(const vsip_vview_bl *, const vsip_vview_d *);
void vsip_vcopy_bl_f(const vsip_vview_bl *, const vsip_vview_f *);
void vsip_vcopy_d_bl(const vsip_vview_d *, const vsip_vview_bl *);
void vsip_vcopy_d_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vcopy_d_f(const vsip_vview_d *, const vsip_vview_f *);
void vsip_vcopy_d_i(const vsip_vview_d *, const vsip_vview_i *);
void vsip_vcopy_d_li(const vsip_vview_d *, const vsip_vview_li *);
void vsip_vcopy_d_si(const vsip_vview_d *, const vsip_vview_si *);
void vsip_vcopy_d_uc(const vsip_vview_d *, const vsip_vview_uc *);
void vsip_vcopy_d_vi(const vsip_vview_d *, const vsip_vview_vi *);
void vsip_vcopy_f_bl(const vsip_vview_f *, const vsip_vview_bl *);
void vsip_vcopy_f_d(const vsip_vview_f *, const vsip_vview_d *);
void vsip_vcopy_f_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vcopy_f_i(const vsip_vview_f *, const vsip_vview_i *);
void vsip_vcopy_f_li(const vsip_vview_f *, const vsip_vview_li *);
void vsip_vcopy_f_si(const vsip_vview_f *, const vsip_vview_si *);
void vsip_vcopy_f_uc(const vsip_vview_f *, const vsip_vview_uc *);
void vsip_vcopy_f_vi(const vsip_vview_f *, const vsip_vview_vi *);
void vsip_vcopy_i_d(const vsip_vview_i *, const vsip_vview_d *);
void vsip_vcopy_i_f(const vsip_vview_i *, const vsip_vview_f *);
void vsip_vcopy_i_i(const vsip_vview_i *, const vsip_vview_i *);
void vsip_vcopy_i_li(const vsip_vview_i *, const vsip_vview_li *);
void vsip_vcopy_i_si(const vsip_vview_i *, const vsip_vview_si *);
void vsip_vcopy_i_uc(const vsip_vview_i *, const vsip_vview_uc *);
void vsip_vcopy_i_vi(const vsip_vview_i *, const vsip_vview_vi *);
void vsip_vcopy_li_d(const vsip_vview_li *, const vsip_vview_d *);
void vsip_vcopy_li_f(const vsip_vview_li *, const vsip_vview_f *);
void vsip_vcopy_li_i(const vsip_vview_li *, const vsip_vview_i *);
void vsip_vcopy_li_li(const vsip_vview_li *, const vsip_vview_li *);
void vsip_vcopy_si_d(const vsip_vview_si *, const vsip_vview_d *);
void vsip_vcopy_si_f(const vsip_vview_si *, const vsip_vview_f *);
void vsip_vcopy_si_i(const vsip_vview_si *, const vsip_vview_i *);
void vsip_vcopy_si_si(const vsip_vview_si *, const vsip_vview_si *);
void vsip_vcopy_uc_d(const vsip_vview_uc *, const vsip_vview_d *);
void vsip_vcopy_uc_f(const vsip_vview_uc *, const vsip_vview_f *);
void vsip_vcopy_uc_i(const vsip_vview_uc *, const vsip_vview_i *);
void vsip_vcopy_uc_uc(const vsip_vview_uc *, const vsip_vview_uc *);
void vsip_vcopy_vi_d(const vsip_vview_vi *, const vsip_vview_d *);
void vsip_vcopy_vi_f(const vsip_vview_vi *, const vsip_vview_f *);
void vsip_vcopy_vi_i(const vsip_vview_vi *, const vsip_vview_i *);
void vsip_vcopy_vi_li(const vsip_vview_vi *, const vsip_vview_li *);
void vsip_vcopy_vi_vi(const vsip_vview_vi *, const vsip_vview_vi *);

/* (a, result): Copies indices, or complex integers. */
void vsip_cmcopy_i_i(const vsip_cmview_i *, const vsip_cmview_i *);
void vsip_ctcopy_i_i(const vsip_ctview_i *, const vsip_ctview_i *);
void vsip_cvcopy_i_i(const vsip_cvview_i *, const vsip_cvview_i *);
void vsip_vcopy_mi_mi(const vsip_vview_mi *, const vsip_vview_mi *);
void vsip_vcopy_ti_ti(const vsip_vview_ti *, const vsip_vview_ti *);

/* (a, b): Exchanges the elements of two views. */
void vsip_cmswap_d(const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmswap_f(const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvswap_d(const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvswap_f(const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mswap_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mswap_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_mswap_i(const vsip_mview_i *, const vsip_mview_i *);
void vsip_vswap_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vswap_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vswap_i(const vsip_vview_i *, const vsip_vview_i *);
void vsip_vswap_li(const vsip_vview_li *, const vsip_vview_li *);
void vsip_vswap_si(const vsip_vview_si *, const vsip_vview_si *);
void vsip_vswap_uc(const vsip_vview_uc *, const vsip_vview_uc *);

/* ---- elementwise: elementary ---- */

/* (a, result): The square root. A complex one has a real part that is not negative. */
void vsip_cmsqrt_d(const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmsqrt_f(const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvsqrt_d(const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvsqrt_f(const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_msqrt_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_msqrt_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vsqrt_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vsqrt_f(const vsip_vview_f *, const vsip_vview_f *);

/* (a, result): 1 / sqrt(a). */
void vsip_mrsqrt_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mrsqrt_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vrsqrt_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vrsqrt_f(const vsip_vview_f *, const vsip_vview_f *);

/* (a, result): e to the power a. */
void vsip_cmexp_d(const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmexp_f(const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvexp_d(const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvexp_f(const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mexp_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mexp_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vexp_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vexp_f(const vsip_vview_f *, const vsip_vview_f *);

/* (a, result): 10 to the power a. */
void vsip_mexp10_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mexp10_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vexp10_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vexp10_f(const vsip_vview_f *, const vsip_vview_f *);

/* (a, result): The natural logarithm. A complex one has an imaginary part from -pi to pi. */
void vsip_cmlog_d(const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmlog_f(const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvlog_d(const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvlog_f(const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mlog_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mlog_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vlog_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vlog_f(const vsip_vview_f *, const vsip_vview_f *);

/* (a, result): The logarithm to base 10. */
void vsip_mlog10_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mlog10_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vlog10_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vlog10_f(const vsip_vview_f *, const vsip_vview_f *);

/* (a, result): The sine, the cosine and the tangent, of radians. */
void vsip_mcos_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mcos_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_msin_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_msin_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_mtan_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mtan_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vcos_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vcos_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vsin_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vsin_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vtan_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vtan_f(const vsip_vview_f *, const vsip_vview_f *);

/* (a, result): The inverse sine, cosine and tangent. */
void vsip_macos_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_macos_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_masin_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_masin_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_matan_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_matan_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vacos_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vacos_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vasin_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vasin_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vatan_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vatan_f(const vsip_vview_f *, const vsip_vview_f *);

/* (a, result): The hyperbolic sine, cosine and tangent. */
void vsip_mcosh_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mcosh_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_msinh_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_msinh_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_mtanh_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mtanh_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_vcosh_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vcosh_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vsinh_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vsinh_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vtanh_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vtanh_f(const vsip_vview_f *, const vsip_vview_f *);

/* (y, x, result): The angle of the point (x, y), from -pi to pi. */
void vsip_matan2_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_matan2_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_vatan2_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vatan2_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, b, result): sqrt(a * a + b * b), with no overflow on the way. */
void vsip_mhypot_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mhypot_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_vhypot_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vhypot_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, result): The absolute value, or the magnitude with no overflow on the way. */
void vsip_cmmag_d(const vsip_cmview_d *, const vsip_mview_d *);
void vsip_cmmag_f(const vsip_cmview_f *, const vsip_mview_f *);
void vsip_cvmag_d(const vsip_cvview_d *, const vsip_vview_d *);
void vsip_cvmag_f(const vsip_cvview_f *, const vsip_vview_f *);
void vsip_mmag_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mmag_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_mmag_i(const vsip_mview_i *, const vsip_mview_i *);
void vsip_mmag_li(const vsip_mview_li *, const vsip_mview_li *);
void vsip_mmag_si(const vsip_mview_si *, const vsip_mview_si *);
void vsip_vmag_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vmag_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vmag_i(const vsip_vview_i *, const vsip_vview_i *);
void vsip_vmag_li(const vsip_vview_li *, const vsip_vview_li *);
void vsip_vmag_si(const vsip_vview_si *, const vsip_vview_si *);

/* (a, result): Rounds down, up, or to the nearest with halves to even. An integer result saturates,
   and is 0 for NaN. */
void vsip_mceil_d_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mceil_d_i(const vsip_mview_d *, const vsip_mview_i *);
void vsip_mceil_d_li(const vsip_mview_d *, const vsip_mview_li *);
void vsip_mceil_f_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_mceil_f_i(const vsip_mview_f *, const vsip_mview_i *);
void vsip_mceil_f_li(const vsip_mview_f *, const vsip_mview_li *);
void vsip_mfloor_d_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mfloor_d_i(const vsip_mview_d *, const vsip_mview_i *);
void vsip_mfloor_d_li(const vsip_mview_d *, const vsip_mview_li *);
void vsip_mfloor_f_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_mfloor_f_i(const vsip_mview_f *, const vsip_mview_i *);
void vsip_mfloor_f_li(const vsip_mview_f *, const vsip_mview_li *);
void vsip_mround_d_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mround_d_i(const vsip_mview_d *, const vsip_mview_i *);
void vsip_mround_d_li(const vsip_mview_d *, const vsip_mview_li *);
void vsip_mround_f_f(const vsip_mview_f *, const vsip_mview_f *);
void vsip_mround_f_i(const vsip_mview_f *, const vsip_mview_i *);
void vsip_mround_f_li(const vsip_mview_f *, const vsip_mview_li *);
void vsip_vceil_d_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vceil_d_i(const vsip_vview_d *, const vsip_vview_i *);
void vsip_vceil_d_li(const vsip_vview_d *, const vsip_vview_li *);
void vsip_vceil_f_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vceil_f_i(const vsip_vview_f *, const vsip_vview_i *);
void vsip_vceil_f_li(const vsip_vview_f *, const vsip_vview_li *);
void vsip_vfloor_d_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vfloor_d_i(const vsip_vview_d *, const vsip_vview_i *);
void vsip_vfloor_d_li(const vsip_vview_d *, const vsip_vview_li *);
void vsip_vfloor_f_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vfloor_f_i(const vsip_vview_f *, const vsip_vview_i *);
void vsip_vfloor_f_li(const vsip_vview_f *, const vsip_vview_li *);
void vsip_vround_d_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vround_d_i(const vsip_vview_d *, const vsip_vview_i *);
void vsip_vround_d_li(const vsip_vview_d *, const vsip_vview_li *);
void vsip_vround_f_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vround_f_i(const vsip_vview_f *, const vsip_vview_i *);
void vsip_vround_f_li(const vsip_vview_f *, const vsip_vview_li *);

/* ---- elementwise: extremes ---- */

/* (a, index): The greatest or the least element, and unless index is NULL, the first place that has
   it, row by row. A NaN is skipped unless it is the first element. */
vsip_scalar_d vsip_mmaxval_d(const vsip_mview_d *, vsip_scalar_mi *);
vsip_scalar_f vsip_mmaxval_f(const vsip_mview_f *, vsip_scalar_mi *);
vsip_scalar_i vsip_mmaxval_i(const vsip_mview_i *, vsip_scalar_mi *);
vsip_scalar_li vsip_mmaxval_li(const vsip_mview_li *, vsip_scalar_mi *);
vsip_scalar_si vsip_mmaxval_si(const vsip_mview_si *, vsip_scalar_mi *);
vsip_scalar_d vsip_mminval_d(const vsip_mview_d *, vsip_scalar_mi *);
vsip_scalar_f vsip_mminval_f(const vsip_mview_f *, vsip_scalar_mi *);
vsip_scalar_i vsip_mminval_i(const vsip_mview_i *, vsip_scalar_mi *);
vsip_scalar_li vsip_mminval_li(const vsip_mview_li *, vsip_scalar_mi *);
vsip_scalar_si vsip_mminval_si(const vsip_mview_si *, vsip_scalar_mi *);
vsip_scalar_d vsip_vmaxval_d(const vsip_vview_d *, vsip_scalar_vi *);
vsip_scalar_f vsip_vmaxval_f(const vsip_vview_f *, vsip_scalar_vi *);
vsip_scalar_i vsip_vmaxval_i(const vsip_vview_i *, vsip_scalar_vi *);
vsip_scalar_li vsip_vmaxval_li(const vsip_vview_li *, vsip_scalar_vi *);
vsip_scalar_si vsip_vmaxval_si(const vsip_vview_si *, vsip_scalar_vi *);
vsip_scalar_vi vsip_vmaxval_vi(const vsip_vview_vi *, vsip_scalar_vi *);
vsip_scalar_d vsip_vminval_d(const vsip_vview_d *, vsip_scalar_vi *);
vsip_scalar_f vsip_vminval_f(const vsip_vview_f *, vsip_scalar_vi *);
vsip_scalar_i vsip_vminval_i(const vsip_vview_i *, vsip_scalar_vi *);
vsip_scalar_li vsip_vminval_li(const vsip_vview_li *, vsip_scalar_vi *);
vsip_scalar_si vsip_vminval_si(const vsip_vview_si *, vsip_scalar_vi *);
vsip_scalar_vi vsip_vminval_vi(const vsip_vview_vi *, vsip_scalar_vi *);

/* (a, index): The same, of the absolute values. */
vsip_scalar_d vsip_mmaxmgval_d(const vsip_mview_d *, vsip_scalar_mi *);
vsip_scalar_f vsip_mmaxmgval_f(const vsip_mview_f *, vsip_scalar_mi *);
vsip_scalar_d vsip_mminmgval_d(const vsip_mview_d *, vsip_scalar_mi *);
vsip_scalar_f vsip_mminmgval_f(const vsip_mview_f *, vsip_scalar_mi *);
vsip_scalar_d vsip_vmaxmgval_d(const vsip_vview_d *, vsip_scalar_vi *);
vsip_scalar_f vsip_vmaxmgval_f(const vsip_vview_f *, vsip_scalar_vi *);
vsip_scalar_d vsip_vminmgval_d(const vsip_vview_d *, vsip_scalar_vi *);
vsip_scalar_f vsip_vminmgval_f(const vsip_vview_f *, vsip_scalar_vi *);

/* (a, index): The same, of the squared magnitudes. */
vsip_scalar_d vsip_mcmaxmgsqval_d(const vsip_cmview_d *, vsip_scalar_mi *);
vsip_scalar_f vsip_mcmaxmgsqval_f(const vsip_cmview_f *, vsip_scalar_mi *);
vsip_scalar_d vsip_mcminmgsqval_d(const vsip_cmview_d *, vsip_scalar_mi *);
vsip_scalar_f vsip_mcminmgsqval_f(const vsip_cmview_f *, vsip_scalar_mi *);
vsip_scalar_d vsip_vcmaxmgsqval_d(const vsip_cvview_d *, vsip_scalar_vi *);
vsip_scalar_f vsip_vcmaxmgsqval_f(const vsip_cvview_f *, vsip_scalar_vi *);
vsip_scalar_d vsip_vcminmgsqval_d(const vsip_cvview_d *, vsip_scalar_vi *);
vsip_scalar_f vsip_vcminmgsqval_f(const vsip_cvview_f *, vsip_scalar_vi *);

/* ---- elementwise: indices ---- */

/* (x, index, y): y[k] = x[index[k]]. The indices are computed and checked at once. */
void vsip_cmgather_d(const vsip_cmview_d *, const vsip_vview_mi *, vsip_cvview_d *);
void vsip_cmgather_f(const vsip_cmview_f *, const vsip_vview_mi *, vsip_cvview_f *);
void vsip_cvgather_d(const vsip_cvview_d *, const vsip_vview_vi *, vsip_cvview_d *);
void vsip_cvgather_f(const vsip_cvview_f *, const vsip_vview_vi *, vsip_cvview_f *);
void vsip_mgather_d(const vsip_mview_d *, const vsip_vview_mi *, vsip_vview_d *);
void vsip_mgather_f(const vsip_mview_f *, const vsip_vview_mi *, vsip_vview_f *);
void vsip_mgather_i(const vsip_mview_i *, const vsip_vview_mi *, vsip_vview_i *);
void vsip_vgather_d(const vsip_vview_d *, const vsip_vview_vi *, vsip_vview_d *);
void vsip_vgather_f(const vsip_vview_f *, const vsip_vview_vi *, vsip_vview_f *);
void vsip_vgather_i(const vsip_vview_i *, const vsip_vview_vi *, vsip_vview_i *);
void vsip_vgather_mi(const vsip_vview_mi *, const vsip_vview_vi *, vsip_vview_mi *);

/* (x, index, y): y[k] = x[index[k]]. The indices are computed and checked at once. */
void vsip_ctgather_d(const vsip_ctview_d *, const vsip_vview_ti *, const vsip_cvview_d *);
void vsip_ctgather_f(const vsip_ctview_f *, const vsip_vview_ti *, const vsip_cvview_f *);
void vsip_ctgather_i(const vsip_ctview_i *, const vsip_vview_ti *, const vsip_cvview_i *);
void vsip_tgather_bl(const vsip_tview_bl *, const vsip_vview_ti *, const vsip_vview_bl *);
void vsip_tgather_d(const vsip_tview_d *, const vsip_vview_ti *, const vsip_vview_d *);
void vsip_tgather_f(const vsip_tview_f *, const vsip_vview_ti *, const vsip_vview_f *);
void vsip_tgather_i(const vsip_tview_i *, const vsip_vview_ti *, const vsip_vview_i *);
void vsip_vgather_li(const vsip_vview_li *, const vsip_vview_vi *, const vsip_vview_li *);
void vsip_vgather_si(const vsip_vview_si *, const vsip_vview_vi *, const vsip_vview_si *);
void vsip_vgather_uc(const vsip_vview_uc *, const vsip_vview_vi *, const vsip_vview_uc *);
void vsip_vgather_vi(const vsip_vview_vi *, const vsip_vview_vi *, const vsip_vview_vi *);

/* (x, y, index): y[index[k]] = x[k]. The indices are computed and checked at once, and of equal
   ones the last wins. */
void vsip_cmscatter_d(const vsip_cvview_d *, const vsip_cmview_d *, const vsip_vview_mi *);
void vsip_cmscatter_f(const vsip_cvview_f *, const vsip_cmview_f *, const vsip_vview_mi *);
void vsip_cvscatter_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_vview_vi *);
void vsip_cvscatter_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_vview_vi *);
void vsip_mscatter_d(const vsip_vview_d *, const vsip_mview_d *, const vsip_vview_mi *);
void vsip_mscatter_f(const vsip_vview_f *, const vsip_mview_f *, const vsip_vview_mi *);
void vsip_mscatter_i(const vsip_vview_i *, const vsip_mview_i *, const vsip_vview_mi *);
void vsip_vscatter_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_vi *);
void vsip_vscatter_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_vi *);
void vsip_vscatter_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_vi *);
void vsip_vscatter_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_vi *);
void vsip_vscatter_mi(const vsip_vview_mi *, const vsip_vview_mi *, const vsip_vview_vi *);
void vsip_vscatter_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_vi *);
void vsip_vscatter_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_vi *);
void vsip_vscatter_vi(const vsip_vview_vi *, const vsip_vview_vi *, const vsip_vview_vi *);

/* (x, index, y): The same for a tensor, which comes last. */
void vsip_ctscatter_d(const vsip_cvview_d *, const vsip_vview_ti *, const vsip_ctview_d *);
void vsip_ctscatter_f(const vsip_cvview_f *, const vsip_vview_ti *, const vsip_ctview_f *);
void vsip_ctscatter_i(const vsip_cvview_i *, const vsip_vview_ti *, const vsip_ctview_i *);
void vsip_tscatter_bl(const vsip_vview_bl *, const vsip_vview_ti *, const vsip_tview_bl *);
void vsip_tscatter_d(const vsip_vview_d *, const vsip_vview_ti *, const vsip_tview_d *);
void vsip_tscatter_f(const vsip_vview_f *, const vsip_vview_ti *, const vsip_tview_f *);
void vsip_tscatter_i(const vsip_vview_i *, const vsip_vview_ti *, const vsip_tview_i *);

/* (b, index): Lists the true elements and returns their number. Unless that is 0, it becomes the
   length of index. */
vsip_length vsip_vindexbool(const vsip_vview_bl *, vsip_vview_vi *);

/* (b, index): The same for a matrix, along its shorter stride first. */
vsip_length vsip_mindexbool(const vsip_mview_bl *, vsip_vview_mi *);

/* ---- elementwise: logic ---- */

/* (a, b, result): a == b, a != b, a < b, a <= b, a > b and a >= b. */
void vsip_mleq_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_mleq_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_mleq_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_mlge_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_mlge_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_mlge_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_mlgt_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_mlgt_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_mlgt_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_mlle_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_mlle_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_mlle_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_mllt_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_mllt_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_mllt_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_mlne_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_mlne_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_mlne_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_vleq_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_vleq_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_vleq_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_vleq_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_bl *);
void vsip_vleq_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_bl *);
void vsip_vleq_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_bl *);
void vsip_vlge_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_vlge_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_vlge_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_vlge_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_bl *);
void vsip_vlge_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_bl *);
void vsip_vlge_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_bl *);
void vsip_vlgt_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_vlgt_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_vlgt_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_vlgt_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_bl *);
void vsip_vlgt_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_bl *);
void vsip_vlgt_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_bl *);
void vsip_vlle_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_vlle_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_vlle_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_vlle_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_bl *);
void vsip_vlle_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_bl *);
void vsip_vlle_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_bl *);
void vsip_vllt_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_vllt_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_vllt_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_vllt_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_bl *);
void vsip_vllt_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_bl *);
void vsip_vllt_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_bl *);
void vsip_vlne_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_vlne_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_vlne_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_vlne_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_bl *);
void vsip_vlne_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_bl *);
void vsip_vlne_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_bl *);

/* (alpha, b, result): alpha == b, alpha != b, alpha < b, alpha <= b, alpha > b and alpha >= b. */
void vsip_smleq_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_smleq_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_smleq_i(vsip_scalar_i, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_smlge_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_smlge_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_smlge_i(vsip_scalar_i, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_smlgt_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_smlgt_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_smlgt_i(vsip_scalar_i, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_smlle_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_smlle_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_smlle_i(vsip_scalar_i, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_smllt_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_smllt_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_smllt_i(vsip_scalar_i, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_smlne_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_bl *);
void vsip_smlne_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_bl *);
void vsip_smlne_i(vsip_scalar_i, const vsip_mview_i *, const vsip_mview_bl *);
void vsip_svleq_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_svleq_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_svleq_i(vsip_scalar_i, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_svlge_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_svlge_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_svlge_i(vsip_scalar_i, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_svlgt_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_svlgt_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_svlgt_i(vsip_scalar_i, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_svlle_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_svlle_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_svlle_i(vsip_scalar_i, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_svllt_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_svllt_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_svllt_i(vsip_scalar_i, const vsip_vview_i *, const vsip_vview_bl *);
void vsip_svlne_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_bl *);
void vsip_svlne_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_bl *);
void vsip_svlne_i(vsip_scalar_i, const vsip_vview_i *, const vsip_vview_bl *);

/* (a, b, result): a == b and a != b. */
void vsip_cmleq_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_mview_bl *);
void vsip_cmleq_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_mview_bl *);
void vsip_cmleq_i(const vsip_cmview_i *, const vsip_cmview_i *, const vsip_mview_bl *);
void vsip_cmlne_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_mview_bl *);
void vsip_cmlne_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_mview_bl *);
void vsip_cmlne_i(const vsip_cmview_i *, const vsip_cmview_i *, const vsip_mview_bl *);
void vsip_cvleq_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_vview_bl *);
void vsip_cvleq_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_vview_bl *);
void vsip_cvleq_i(const vsip_cvview_i *, const vsip_cvview_i *, const vsip_vview_bl *);
void vsip_cvlne_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_vview_bl *);
void vsip_cvlne_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_vview_bl *);
void vsip_cvlne_i(const vsip_cvview_i *, const vsip_cvview_i *, const vsip_vview_bl *);

/* (alpha, b, result): alpha == b and alpha != b. */
void vsip_csmleq_d(vsip_cscalar_d, const vsip_cmview_d *, const vsip_mview_bl *);
void vsip_csmleq_f(vsip_cscalar_f, const vsip_cmview_f *, const vsip_mview_bl *);
void vsip_csmleq_i(vsip_cscalar_i, const vsip_cmview_i *, const vsip_mview_bl *);
void vsip_csmlne_d(vsip_cscalar_d, const vsip_cmview_d *, const vsip_mview_bl *);
void vsip_csmlne_f(vsip_cscalar_f, const vsip_cmview_f *, const vsip_mview_bl *);
void vsip_csmlne_i(vsip_cscalar_i, const vsip_cmview_i *, const vsip_mview_bl *);
void vsip_csvleq_d(vsip_cscalar_d, const vsip_cvview_d *, const vsip_vview_bl *);
void vsip_csvleq_f(vsip_cscalar_f, const vsip_cvview_f *, const vsip_vview_bl *);
void vsip_csvleq_i(vsip_cscalar_i, const vsip_cvview_i *, const vsip_vview_bl *);
void vsip_csvlne_d(vsip_cscalar_d, const vsip_cvview_d *, const vsip_vview_bl *);
void vsip_csvlne_f(vsip_cscalar_f, const vsip_cvview_f *, const vsip_vview_bl *);
void vsip_csvlne_i(vsip_cscalar_i, const vsip_cvview_i *, const vsip_vview_bl *);

/* (a, b, result): a & b. */
void vsip_mand_bl(const vsip_mview_bl *, const vsip_mview_bl *, const vsip_mview_bl *);
void vsip_mand_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_i *);
void vsip_mand_li(const vsip_mview_li *, const vsip_mview_li *, const vsip_mview_li *);
void vsip_mand_si(const vsip_mview_si *, const vsip_mview_si *, const vsip_mview_si *);
void vsip_mand_uc(const vsip_mview_uc *, const vsip_mview_uc *, const vsip_mview_uc *);
void vsip_vand_bl(const vsip_vview_bl *, const vsip_vview_bl *, const vsip_vview_bl *);
void vsip_vand_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_i *);
void vsip_vand_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_li *);
void vsip_vand_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_si *);
void vsip_vand_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_uc *);

/* (a, b, result): a | b. */
void vsip_mor_bl(const vsip_mview_bl *, const vsip_mview_bl *, const vsip_mview_bl *);
void vsip_mor_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_i *);
void vsip_mor_li(const vsip_mview_li *, const vsip_mview_li *, const vsip_mview_li *);
void vsip_mor_si(const vsip_mview_si *, const vsip_mview_si *, const vsip_mview_si *);
void vsip_mor_uc(const vsip_mview_uc *, const vsip_mview_uc *, const vsip_mview_uc *);
void vsip_vor_bl(const vsip_vview_bl *, const vsip_vview_bl *, const vsip_vview_bl *);
void vsip_vor_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_i *);
void vsip_vor_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_li *);
void vsip_vor_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_si *);
void vsip_vor_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_uc *);

/* (a, b, result): a ^ b. */
void vsip_mxor_bl(const vsip_mview_bl *, const vsip_mview_bl *, const vsip_mview_bl *);
void vsip_mxor_i(const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_i *);
void vsip_mxor_li(const vsip_mview_li *, const vsip_mview_li *, const vsip_mview_li *);
void vsip_mxor_si(const vsip_mview_si *, const vsip_mview_si *, const vsip_mview_si *);
void vsip_mxor_uc(const vsip_mview_uc *, const vsip_mview_uc *, const vsip_mview_uc *);
void vsip_vxor_bl(const vsip_vview_bl *, const vsip_vview_bl *, const vsip_vview_bl *);
void vsip_vxor_i(const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_i *);
void vsip_vxor_li(const vsip_vview_li *, const vsip_vview_li *, const vsip_vview_li *);
void vsip_vxor_si(const vsip_vview_si *, const vsip_vview_si *, const vsip_vview_si *);
void vsip_vxor_uc(const vsip_vview_uc *, const vsip_vview_uc *, const vsip_vview_uc *);

/* (a, result): ~a, or !a for truth values. */
void vsip_mnot_bl(const vsip_mview_bl *, const vsip_mview_bl *);
void vsip_mnot_i(const vsip_mview_i *, const vsip_mview_i *);
void vsip_mnot_li(const vsip_mview_li *, const vsip_mview_li *);
void vsip_mnot_si(const vsip_mview_si *, const vsip_mview_si *);
void vsip_mnot_uc(const vsip_mview_uc *, const vsip_mview_uc *);
void vsip_vnot_bl(const vsip_vview_bl *, const vsip_vview_bl *);
void vsip_vnot_i(const vsip_vview_i *, const vsip_vview_i *);
void vsip_vnot_li(const vsip_vview_li *, const vsip_vview_li *);
void vsip_vnot_si(const vsip_vview_si *, const vsip_vview_si *);
void vsip_vnot_uc(const vsip_vview_uc *, const vsip_vview_uc *);

/* (a): Whether all the elements are true, or any. */
vsip_scalar_bl vsip_malltrue_bl(const vsip_mview_bl *);
vsip_scalar_bl vsip_manytrue_bl(const vsip_mview_bl *);
vsip_scalar_bl vsip_valltrue_bl(const vsip_vview_bl *);
vsip_scalar_bl vsip_vanytrue_bl(const vsip_vview_bl *);

/* ---- elementwise: search ---- */

/* (start, test, x, y): The first index from start on where test(x[k], y[k]) is true, or else the
   greater of the length and start. test may call the library, and is given the elements as they
   were when the search began. */
vsip_index vsip_vfirst_bl(vsip_index, vsip_scalar_bl (*)(vsip_scalar_bl, vsip_scalar_bl), const vsip_vview_bl *, const vsip_vview_bl *);
vsip_index vsip_vfirst_d(vsip_index, vsip_scalar_bl (*)(vsip_scalar_d, vsip_scalar_d), const vsip_vview_d *, const vsip_vview_d *);
vsip_index vsip_vfirst_f(vsip_index, vsip_scalar_bl (*)(vsip_scalar_f, vsip_scalar_f), const vsip_vview_f *, const vsip_vview_f *);
vsip_index vsip_vfirst_i(vsip_index, vsip_scalar_bl (*)(vsip_scalar_i, vsip_scalar_i), const vsip_vview_i *, const vsip_vview_i *);
vsip_index vsip_vfirst_li(vsip_index, vsip_scalar_bl (*)(vsip_scalar_li, vsip_scalar_li), const vsip_vview_li *, const vsip_vview_li *);
vsip_index vsip_vfirst_mi(vsip_index, vsip_scalar_bl (*)(vsip_scalar_mi, vsip_scalar_mi), const vsip_vview_mi *, const vsip_vview_mi *);
vsip_index vsip_vfirst_ti(vsip_index, vsip_scalar_bl (*)(vsip_scalar_ti, vsip_scalar_ti), const vsip_vview_ti *, const vsip_vview_ti *);
vsip_index vsip_vfirst_vi(vsip_index, vsip_scalar_bl (*)(vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_vi *, const vsip_vview_vi *);

/* ---- elementwise: selection ---- */

/* (a, b, result): a > b ? a : b and a < b ? a : b. */
void vsip_mmax_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mmax_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_mmin_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mmin_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_vmax_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vmax_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);
void vsip_vmin_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vmin_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, b, result): The greater or the lesser absolute value. */
void vsip_mmaxmg_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mmaxmg_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_mminmg_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mminmg_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_vmaxmg_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vmaxmg_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);
void vsip_vminmg_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vminmg_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, b, result): The greater or the lesser squared magnitude. */
void vsip_mcmaxmgsq_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_mview_d *);
void vsip_mcmaxmgsq_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_mview_f *);
void vsip_mcminmgsq_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_mview_d *);
void vsip_mcminmgsq_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_mview_f *);
void vsip_vcmaxmgsq_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_vview_d *);
void vsip_vcmaxmgsq_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_vview_f *);
void vsip_vcminmgsq_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_vview_d *);
void vsip_vcminmgsq_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_vview_f *);

/* (a, t1, t2, c1, c2, result): a <= t1 ? c1 : a < t2 ? a : c2. */
void vsip_mclip_d(const vsip_mview_d *, vsip_scalar_d, vsip_scalar_d, vsip_scalar_d, vsip_scalar_d, const vsip_mview_d *);
void vsip_mclip_f(const vsip_mview_f *, vsip_scalar_f, vsip_scalar_f, vsip_scalar_f, vsip_scalar_f, const vsip_mview_f *);
void vsip_mclip_i(const vsip_mview_i *, vsip_scalar_i, vsip_scalar_i, vsip_scalar_i, vsip_scalar_i, const vsip_mview_i *);
void vsip_mclip_li(const vsip_mview_li *, vsip_scalar_li, vsip_scalar_li, vsip_scalar_li, vsip_scalar_li, const vsip_mview_li *);
void vsip_mclip_si(const vsip_mview_si *, vsip_scalar_si, vsip_scalar_si, vsip_scalar_si, vsip_scalar_si, const vsip_mview_si *);
void vsip_vclip_d(const vsip_vview_d *, vsip_scalar_d, vsip_scalar_d, vsip_scalar_d, vsip_scalar_d, const vsip_vview_d *);
void vsip_vclip_f(const vsip_vview_f *, vsip_scalar_f, vsip_scalar_f, vsip_scalar_f, vsip_scalar_f, const vsip_vview_f *);
void vsip_vclip_i(const vsip_vview_i *, vsip_scalar_i, vsip_scalar_i, vsip_scalar_i, vsip_scalar_i, const vsip_vview_i *);
void vsip_vclip_li(const vsip_vview_li *, vsip_scalar_li, vsip_scalar_li, vsip_scalar_li, vsip_scalar_li, const vsip_vview_li *);
void vsip_vclip_si(const vsip_vview_si *, vsip_scalar_si, vsip_scalar_si, vsip_scalar_si, vsip_scalar_si, const vsip_vview_si *);
void vsip_vclip_uc(const vsip_vview_uc *, vsip_scalar_uc, vsip_scalar_uc, vsip_scalar_uc, vsip_scalar_uc, const vsip_vview_uc *);

/* (a, t1, t2, t3, c1, c2, result): a < t1 ? a : a < t2 ? c1 : a <= t3 ? c2 : a. */
void vsip_minvclip_d(const vsip_mview_d *, vsip_scalar_d, vsip_scalar_d, vsip_scalar_d, vsip_scalar_d, vsip_scalar_d, const vsip_mview_d *);
void vsip_minvclip_f(const vsip_mview_f *, vsip_scalar_f, vsip_scalar_f, vsip_scalar_f, vsip_scalar_f, vsip_scalar_f, const vsip_mview_f *);
void vsip_minvclip_i(const vsip_mview_i *, vsip_scalar_i, vsip_scalar_i, vsip_scalar_i, vsip_scalar_i, vsip_scalar_i, const vsip_mview_i *);
void vsip_minvclip_li(const vsip_mview_li *, vsip_scalar_li, vsip_scalar_li, vsip_scalar_li, vsip_scalar_li, vsip_scalar_li, const vsip_mview_li *);
void vsip_minvclip_si(const vsip_mview_si *, vsip_scalar_si, vsip_scalar_si, vsip_scalar_si, vsip_scalar_si, vsip_scalar_si, const vsip_mview_si *);
void vsip_vinvclip_d(const vsip_vview_d *, vsip_scalar_d, vsip_scalar_d, vsip_scalar_d, vsip_scalar_d, vsip_scalar_d, const vsip_vview_d *);
void vsip_vinvclip_f(const vsip_vview_f *, vsip_scalar_f, vsip_scalar_f, vsip_scalar_f, vsip_scalar_f, vsip_scalar_f, const vsip_vview_f *);
void vsip_vinvclip_i(const vsip_vview_i *, vsip_scalar_i, vsip_scalar_i, vsip_scalar_i, vsip_scalar_i, vsip_scalar_i, const vsip_vview_i *);
void vsip_vinvclip_li(const vsip_vview_li *, vsip_scalar_li, vsip_scalar_li, vsip_scalar_li, vsip_scalar_li, vsip_scalar_li, const vsip_vview_li *);
void vsip_vinvclip_si(const vsip_vview_si *, vsip_scalar_si, vsip_scalar_si, vsip_scalar_si, vsip_scalar_si, vsip_scalar_si, const vsip_vview_si *);
void vsip_vinvclip_uc(const vsip_vview_uc *, vsip_scalar_uc, vsip_scalar_uc, vsip_scalar_uc, vsip_scalar_uc, vsip_scalar_uc, const vsip_vview_uc *);

/* ---- elementwise: sums ---- */

/* (a): The sum of the elements. Integers wrap in their own type. */
vsip_cscalar_d vsip_cmsumval_d(const vsip_cmview_d *);
vsip_cscalar_f vsip_cmsumval_f(const vsip_cmview_f *);
vsip_cscalar_d vsip_cvsumval_d(const vsip_cvview_d *);
vsip_cscalar_f vsip_cvsumval_f(const vsip_cvview_f *);
vsip_scalar_d vsip_msumval_d(const vsip_mview_d *);
vsip_scalar_f vsip_msumval_f(const vsip_mview_f *);
vsip_scalar_i vsip_msumval_i(const vsip_mview_i *);
vsip_scalar_li vsip_msumval_li(const vsip_mview_li *);
vsip_scalar_si vsip_msumval_si(const vsip_mview_si *);
vsip_scalar_d vsip_vsumval_d(const vsip_vview_d *);
vsip_scalar_f vsip_vsumval_f(const vsip_vview_f *);
vsip_scalar_i vsip_vsumval_i(const vsip_vview_i *);
vsip_scalar_li vsip_vsumval_li(const vsip_vview_li *);
vsip_scalar_si vsip_vsumval_si(const vsip_vview_si *);
vsip_scalar_uc vsip_vsumval_uc(const vsip_vview_uc *);
vsip_scalar_vi vsip_vsumval_vi(const vsip_vview_vi *);

/* (a): The sum of complex integers, whose parts wrap. */
vsip_cscalar_i vsip_cmsumval_i(const vsip_cmview_i *);
vsip_cscalar_i vsip_cvsumval_i(const vsip_cvview_i *);

/* (a): The number of true elements. */
vsip_scalar_vi vsip_msumval_bl(const vsip_mview_bl *);
vsip_scalar_vi vsip_vsumval_bl(const vsip_vview_bl *);

/* (a): The sum of the squares. */
vsip_scalar_d vsip_msumsqval_d(const vsip_mview_d *);
vsip_scalar_f vsip_msumsqval_f(const vsip_mview_f *);
vsip_scalar_d vsip_vsumsqval_d(const vsip_vview_d *);
vsip_scalar_f vsip_vsumsqval_f(const vsip_vview_f *);

/* (a): The mean of the elements. */
vsip_cscalar_d vsip_cmmeanval_d(const vsip_cmview_d *);
vsip_cscalar_f vsip_cmmeanval_f(const vsip_cmview_f *);
vsip_cscalar_d vsip_cvmeanval_d(const vsip_cvview_d *);
vsip_cscalar_f vsip_cvmeanval_f(const vsip_cvview_f *);
vsip_scalar_d vsip_mmeanval_d(const vsip_mview_d *);
vsip_scalar_f vsip_mmeanval_f(const vsip_mview_f *);
vsip_scalar_d vsip_vmeanval_d(const vsip_vview_d *);
vsip_scalar_f vsip_vmeanval_f(const vsip_vview_f *);

/* (a): The mean of the squared magnitudes. */
vsip_scalar_d vsip_cmmeansqval_d(const vsip_cmview_d *);
vsip_scalar_f vsip_cmmeansqval_f(const vsip_cmview_f *);
vsip_scalar_d vsip_cvmeansqval_d(const vsip_cvview_d *);
vsip_scalar_f vsip_cvmeansqval_f(const vsip_cvview_f *);
vsip_scalar_d vsip_mmeansqval_d(const vsip_mview_d *);
vsip_scalar_f vsip_mmeansqval_f(const vsip_mview_f *);
vsip_scalar_d vsip_vmeansqval_d(const vsip_vview_d *);
vsip_scalar_f vsip_vmeansqval_f(const vsip_vview_f *);

/* (a, result): The running sum. */
void vsip_cvcumsum_d(const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvcumsum_f(const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_vcumsum_d(const vsip_vview_d *, const vsip_vview_d *);
void vsip_vcumsum_f(const vsip_vview_f *, const vsip_vview_f *);
void vsip_vcumsum_i(const vsip_vview_i *, const vsip_vview_i *);
void vsip_vcumsum_li(const vsip_vview_li *, const vsip_vview_li *);
void vsip_vcumsum_si(const vsip_vview_si *, const vsip_vview_si *);

/* (a, major, result): The running sum along each row, or down each column. */
void vsip_cmcumsum_d(const vsip_cmview_d *, vsip_major, const vsip_cmview_d *);
void vsip_cmcumsum_f(const vsip_cmview_f *, vsip_major, const vsip_cmview_f *);
void vsip_mcumsum_d(const vsip_mview_d *, vsip_major, const vsip_mview_d *);
void vsip_mcumsum_f(const vsip_mview_f *, vsip_major, const vsip_mview_f *);
void vsip_mcumsum_i(const vsip_mview_i *, vsip_major, const vsip_mview_i *);
void vsip_mcumsum_li(const vsip_mview_li *, vsip_major, const vsip_mview_li *);
void vsip_mcumsum_si(const vsip_mview_si *, vsip_major, const vsip_mview_si *);

/* (a, result): The running sum of complex integers. */
void vsip_cvcumsum_i(const vsip_cvview_i *, const vsip_cvview_i *);

/* (a, major, result): The same along each row, or down each column. */
void vsip_cmcumsum_i(const vsip_cmview_i *, vsip_major, const vsip_cmview_i *);

/* ---- elementwise: ternary ---- */

/* (a, b, c, result): (a + b) * c. */
void vsip_cvam_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvam_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_vam_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vam_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, b, c, result): (a - b) * c. */
void vsip_cvsbm_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvsbm_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_vsbm_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vsbm_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, beta, c, result): (a + beta) * c. */
void vsip_cvsam_d(const vsip_cvview_d *, vsip_cscalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvsam_f(const vsip_cvview_f *, vsip_cscalar_f, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_vsam_d(const vsip_vview_d *, vsip_scalar_d, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vsam_f(const vsip_vview_f *, vsip_scalar_f, const vsip_vview_f *, const vsip_vview_f *);

/* (a, b, c, result): a * b + c. */
void vsip_cvma_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvma_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_vma_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vma_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, b, c, result): a * b - c. */
void vsip_cvmsb_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvmsb_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_vmsb_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vmsb_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, b, gamma, result): a * b + gamma. */
void vsip_cvmsa_d(const vsip_cvview_d *, const vsip_cvview_d *, vsip_cscalar_d, const vsip_cvview_d *);
void vsip_cvmsa_f(const vsip_cvview_f *, const vsip_cvview_f *, vsip_cscalar_f, const vsip_cvview_f *);
void vsip_vmsa_d(const vsip_vview_d *, const vsip_vview_d *, vsip_scalar_d, const vsip_vview_d *);
void vsip_vmsa_f(const vsip_vview_f *, const vsip_vview_f *, vsip_scalar_f, const vsip_vview_f *);

/* (a, beta, c, result): a * beta + c. */
void vsip_cvsma_d(const vsip_cvview_d *, vsip_cscalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvsma_f(const vsip_cvview_f *, vsip_cscalar_f, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_vsma_d(const vsip_vview_d *, vsip_scalar_d, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vsma_f(const vsip_vview_f *, vsip_scalar_f, const vsip_vview_f *, const vsip_vview_f *);

/* (a, beta, gamma, result): a * beta + gamma. */
void vsip_cvsmsa_d(const vsip_cvview_d *, vsip_cscalar_d, vsip_cscalar_d, const vsip_cvview_d *);
void vsip_cvsmsa_f(const vsip_cvview_f *, vsip_cscalar_f, vsip_cscalar_f, const vsip_cvview_f *);
void vsip_vsmsa_d(const vsip_vview_d *, vsip_scalar_d, vsip_scalar_d, const vsip_vview_d *);
void vsip_vsmsa_f(const vsip_vview_f *, vsip_scalar_f, vsip_scalar_f, const vsip_vview_f *);

/* (alpha, b, c): Replaces c by alpha * b + (1 - alpha) * c. */
void vsip_cmexpoavg_d(vsip_scalar_d, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmexpoavg_f(vsip_scalar_f, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cvexpoavg_d(vsip_scalar_d, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cvexpoavg_f(vsip_scalar_f, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mexpoavg_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mexpoavg_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_f *);
void vsip_vexpoavg_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vexpoavg_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_f *);

/* ---- elementwise: user ---- */

/* (function, x, result): function(x). */
void vsip_munary_d(vsip_scalar_d (*)(vsip_scalar_d), const vsip_mview_d *, const vsip_mview_d *);
void vsip_munary_f(vsip_scalar_f (*)(vsip_scalar_f), const vsip_mview_f *, const vsip_mview_f *);
void vsip_munary_i(vsip_scalar_i (*)(vsip_scalar_i), const vsip_mview_i *, const vsip_mview_i *);
void vsip_tunary_d(vsip_scalar_d (*)(vsip_scalar_d), const vsip_tview_d *, const vsip_tview_d *);
void vsip_tunary_f(vsip_scalar_f (*)(vsip_scalar_f), const vsip_tview_f *, const vsip_tview_f *);
void vsip_tunary_i(vsip_scalar_i (*)(vsip_scalar_i), const vsip_tview_i *, const vsip_tview_i *);
void vsip_vunary_d(vsip_scalar_d (*)(vsip_scalar_d), const vsip_vview_d *, const vsip_vview_d *);
void vsip_vunary_f(vsip_scalar_f (*)(vsip_scalar_f), const vsip_vview_f *, const vsip_vview_f *);
void vsip_vunary_i(vsip_scalar_i (*)(vsip_scalar_i), const vsip_vview_i *, const vsip_vview_i *);
void vsip_vunary_mi(vsip_scalar_mi (*)(vsip_scalar_mi), const vsip_vview_mi *, const vsip_vview_mi *);
void vsip_vunary_ti(vsip_scalar_ti (*)(vsip_scalar_ti), const vsip_vview_ti *, const vsip_vview_ti *);
void vsip_vunary_vi(vsip_scalar_vi (*)(vsip_scalar_vi), const vsip_vview_vi *, const vsip_vview_vi *);

/* (function, x, y, result): function(x, y). */
void vsip_mbinary_bl(vsip_scalar_bl (*)(vsip_scalar_bl, vsip_scalar_bl), const vsip_mview_bl *, const vsip_mview_bl *, const vsip_mview_bl *);
void vsip_mbinary_d(vsip_scalar_d (*)(vsip_scalar_d, vsip_scalar_d), const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mbinary_f(vsip_scalar_f (*)(vsip_scalar_f, vsip_scalar_f), const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_mbinary_i(vsip_scalar_i (*)(vsip_scalar_i, vsip_scalar_i), const vsip_mview_i *, const vsip_mview_i *, const vsip_mview_i *);
void vsip_tbinary_bl(vsip_scalar_bl (*)(vsip_scalar_bl, vsip_scalar_bl), const vsip_tview_bl *, const vsip_tview_bl *, const vsip_tview_bl *);
void vsip_tbinary_d(vsip_scalar_d (*)(vsip_scalar_d, vsip_scalar_d), const vsip_tview_d *, const vsip_tview_d *, const vsip_tview_d *);
void vsip_tbinary_f(vsip_scalar_f (*)(vsip_scalar_f, vsip_scalar_f), const vsip_tview_f *, const vsip_tview_f *, const vsip_tview_f *);
void vsip_tbinary_i(vsip_scalar_i (*)(vsip_scalar_i, vsip_scalar_i), const vsip_tview_i *, const vsip_tview_i *, const vsip_tview_i *);
void vsip_vbinary_bl(vsip_scalar_bl (*)(vsip_scalar_bl, vsip_scalar_bl), const vsip_vview_bl *, const vsip_vview_bl *, const vsip_vview_bl *);
void vsip_vbinary_d(vsip_scalar_d (*)(vsip_scalar_d, vsip_scalar_d), const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_vbinary_f(vsip_scalar_f (*)(vsip_scalar_f, vsip_scalar_f), const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);
void vsip_vbinary_i(vsip_scalar_i (*)(vsip_scalar_i, vsip_scalar_i), const vsip_vview_i *, const vsip_vview_i *, const vsip_vview_i *);
void vsip_vbinary_mi(vsip_scalar_mi (*)(vsip_scalar_mi, vsip_scalar_mi), const vsip_vview_mi *, const vsip_vview_mi *, const vsip_vview_mi *);
void vsip_vbinary_ti(vsip_scalar_ti (*)(vsip_scalar_ti, vsip_scalar_ti), const vsip_vview_ti *, const vsip_vview_ti *, const vsip_vview_ti *);
void vsip_vbinary_vi(vsip_scalar_vi (*)(vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_vi *, const vsip_vview_vi *, const vsip_vview_vi *);

/* (function, result): function(index). */
void vsip_vnary_bl(vsip_scalar_bl (*)(vsip_scalar_vi), const vsip_vview_bl *);
void vsip_vnary_d(vsip_scalar_d (*)(vsip_scalar_vi), const vsip_vview_d *);
void vsip_vnary_f(vsip_scalar_f (*)(vsip_scalar_vi), const vsip_vview_f *);
void vsip_vnary_i(vsip_scalar_i (*)(vsip_scalar_vi), const vsip_vview_i *);
void vsip_vnary_mi(vsip_scalar_mi (*)(vsip_scalar_vi), const vsip_vview_mi *);
void vsip_vnary_ti(vsip_scalar_ti (*)(vsip_scalar_vi), const vsip_vview_ti *);
void vsip_vnary_vi(vsip_scalar_vi (*)(vsip_scalar_vi), const vsip_vview_vi *);

/* (function, result): function(row, column). */
void vsip_mnary_bl(vsip_scalar_bl (*)(vsip_scalar_vi, vsip_scalar_vi), const vsip_mview_bl *);
void vsip_mnary_d(vsip_scalar_d (*)(vsip_scalar_vi, vsip_scalar_vi), const vsip_mview_d *);
void vsip_mnary_f(vsip_scalar_f (*)(vsip_scalar_vi, vsip_scalar_vi), const vsip_mview_f *);
void vsip_mnary_i(vsip_scalar_i (*)(vsip_scalar_vi, vsip_scalar_vi), const vsip_mview_i *);

/* (function, result): function(z, y, x). */
void vsip_tnary_bl(vsip_scalar_bl (*)(vsip_scalar_vi, vsip_scalar_vi, vsip_scalar_vi), const vsip_tview_bl *);
void vsip_tnary_d(vsip_scalar_d (*)(vsip_scalar_vi, vsip_scalar_vi, vsip_scalar_vi), const vsip_tview_d *);
void vsip_tnary_f(vsip_scalar_f (*)(vsip_scalar_vi, vsip_scalar_vi, vsip_scalar_vi), const vsip_tview_f *);
void vsip_tnary_i(vsip_scalar_i (*)(vsip_scalar_vi, vsip_scalar_vi, vsip_scalar_vi), const vsip_tview_i *);

/* (function, views, m): Calls function(elements, m, index) with pointers to an element of each of m
   + 1 views, which it may read and write. Both forms go in order, along the first view's shortest
   stride first. */
void vsip_mmary_bl(void (*)(vsip_scalar_bl **, vsip_scalar_vi, vsip_scalar_mi), const vsip_mview_bl **, vsip_length);
void vsip_mmary_d(void (*)(vsip_scalar_d **, vsip_scalar_vi, vsip_scalar_mi), const vsip_mview_d **, vsip_length);
void vsip_mmary_f(void (*)(vsip_scalar_f **, vsip_scalar_vi, vsip_scalar_mi), const vsip_mview_f **, vsip_length);
void vsip_mmary_i(void (*)(vsip_scalar_i **, vsip_scalar_vi, vsip_scalar_mi), const vsip_mview_i **, vsip_length);
void vsip_mserialmary_bl(void (*)(vsip_scalar_bl **, vsip_scalar_vi, vsip_scalar_mi), const vsip_mview_bl **, vsip_length);
void vsip_mserialmary_d(void (*)(vsip_scalar_d **, vsip_scalar_vi, vsip_scalar_mi), const vsip_mview_d **, vsip_length);
void vsip_mserialmary_f(void (*)(vsip_scalar_f **, vsip_scalar_vi, vsip_scalar_mi), const vsip_mview_f **, vsip_length);
void vsip_mserialmary_i(void (*)(vsip_scalar_i **, vsip_scalar_vi, vsip_scalar_mi), const vsip_mview_i **, vsip_length);
void vsip_tmary_bl(void (*)(vsip_scalar_bl **, vsip_scalar_vi, vsip_scalar_ti), const vsip_tview_bl **, vsip_length);
void vsip_tmary_d(void (*)(vsip_scalar_d **, vsip_scalar_vi, vsip_scalar_ti), const vsip_tview_d **, vsip_length);
void vsip_tmary_f(void (*)(vsip_scalar_f **, vsip_scalar_vi, vsip_scalar_ti), const vsip_tview_f **, vsip_length);
void vsip_tmary_i(void (*)(vsip_scalar_i **, vsip_scalar_vi, vsip_scalar_ti), const vsip_tview_i **, vsip_length);
void vsip_tserialmary_bl(void (*)(vsip_scalar_bl **, vsip_scalar_vi, vsip_scalar_ti), const vsip_tview_bl **, vsip_length);
void vsip_tserialmary_d(void (*)(vsip_scalar_d **, vsip_scalar_vi, vsip_scalar_ti), const vsip_tview_d **, vsip_length);
void vsip_tserialmary_f(void (*)(vsip_scalar_f **, vsip_scalar_vi, vsip_scalar_ti), const vsip_tview_f **, vsip_length);
void vsip_tserialmary_i(void (*)(vsip_scalar_i **, vsip_scalar_vi, vsip_scalar_ti), const vsip_tview_i **, vsip_length);
void vsip_vmary_bl(void (*)(vsip_scalar_bl **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_bl **, vsip_length);
void vsip_vmary_d(void (*)(vsip_scalar_d **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_d **, vsip_length);
void vsip_vmary_f(void (*)(vsip_scalar_f **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_f **, vsip_length);
void vsip_vmary_i(void (*)(vsip_scalar_i **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_i **, vsip_length);
void vsip_vmary_mi(void (*)(vsip_scalar_mi **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_mi **, vsip_length);
void vsip_vmary_ti(void (*)(vsip_scalar_ti **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_ti **, vsip_length);
void vsip_vmary_vi(void (*)(vsip_scalar_vi **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_vi **, vsip_length);
void vsip_vserialmary_bl(void (*)(vsip_scalar_bl **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_bl **, vsip_length);
void vsip_vserialmary_d(void (*)(vsip_scalar_d **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_d **, vsip_length);
void vsip_vserialmary_f(void (*)(vsip_scalar_f **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_f **, vsip_length);
void vsip_vserialmary_i(void (*)(vsip_scalar_i **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_i **, vsip_length);
void vsip_vserialmary_mi(void (*)(vsip_scalar_mi **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_mi **, vsip_length);
void vsip_vserialmary_ti(void (*)(vsip_scalar_ti **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_ti **, vsip_length);
void vsip_vserialmary_vi(void (*)(vsip_scalar_vi **, vsip_scalar_vi, vsip_scalar_vi), const vsip_vview_vi **, vsip_length);

/* ---- linalg: cholesky ---- */

/* (uplo, n): An object for the factors of matrices of order n, of which it reads one triangle. NULL
   if that is too large. */
vsip_cchol_d *vsip_cchold_create_d(vsip_mat_uplo, vsip_length);
vsip_cchol_f *vsip_cchold_create_f(vsip_mat_uplo, vsip_length);
vsip_chol_d *vsip_chold_create_d(vsip_mat_uplo, vsip_length);
vsip_chol_f *vsip_chold_create_f(vsip_mat_uplo, vsip_length);

/* (cholesky, a): Factors a, which is neither changed nor needed afterwards. Nonzero if it is not
   positive definite. */
int vsip_cchold_d(vsip_cchol_d *, const vsip_cmview_d *);
int vsip_cchold_f(vsip_cchol_f *, const vsip_cmview_f *);
int vsip_chold_d(vsip_chol_d *, const vsip_mview_d *);
int vsip_chold_f(vsip_chol_f *, const vsip_mview_f *);

/* (cholesky, xb): Replaces xb, which holds B, by the solution of A X = B. Nonzero if there are no
   factors. */
int vsip_ccholsol_d(const vsip_cchol_d *, const vsip_cmview_d *);
int vsip_ccholsol_f(const vsip_cchol_f *, const vsip_cmview_f *);
int vsip_cholsol_d(const vsip_chol_d *, const vsip_mview_d *);
int vsip_cholsol_f(const vsip_chol_f *, const vsip_mview_f *);

/* (cholesky, attributes): What the object was created with. */
void vsip_cchold_getattr_d(const vsip_cchol_d *, vsip_chol_attr_f *);
void vsip_cchold_getattr_f(const vsip_cchol_f *, vsip_chol_attr_f *);
void vsip_chold_getattr_d(const vsip_chol_d *, vsip_chol_attr_f *);
void vsip_chold_getattr_f(const vsip_chol_f *, vsip_chol_attr_f *);

/* (cholesky): Frees the object, unless it is NULL, and returns 0. */
int vsip_cchold_destroy_d(vsip_cchol_d *);
int vsip_cchold_destroy_f(vsip_cchol_f *);
int vsip_chold_destroy_d(vsip_chol_d *);
int vsip_chold_destroy_f(vsip_chol_f *);

/* ---- linalg: lu ---- */

/* (n): An object for the factors of matrices of order n. NULL if that is too large. */
vsip_clu_d *vsip_clud_create_d(vsip_length);
vsip_clu_f *vsip_clud_create_f(vsip_length);
vsip_lu_d *vsip_lud_create_d(vsip_length);
vsip_lu_f *vsip_lud_create_f(vsip_length);

/* (lu, a): Factors a, which is neither changed nor needed afterwards. Nonzero if it is singular or
   not finite. */
int vsip_clud_d(vsip_clu_d *, const vsip_cmview_d *);
int vsip_clud_f(vsip_clu_f *, const vsip_cmview_f *);
int vsip_lud_d(vsip_lu_d *, const vsip_mview_d *);
int vsip_lud_f(vsip_lu_f *, const vsip_mview_f *);

/* (lu, op, xb): Replaces xb, which holds B, by the solution of op(A) X = B. Nonzero if there are no
   factors. */
int vsip_clusol_d(const vsip_clu_d *, vsip_mat_op, const vsip_cmview_d *);
int vsip_clusol_f(const vsip_clu_f *, vsip_mat_op, const vsip_cmview_f *);
int vsip_lusol_d(const vsip_lu_d *, vsip_mat_op, const vsip_mview_d *);
int vsip_lusol_f(const vsip_lu_f *, vsip_mat_op, const vsip_mview_f *);

/* (lu, attributes): What the object was created with. */
void vsip_clud_getattr_d(const vsip_clu_d *, vsip_lu_attr_f *);
void vsip_clud_getattr_f(const vsip_clu_f *, vsip_lu_attr_f *);
void vsip_lud_getattr_d(const vsip_lu_d *, vsip_lu_attr_f *);
void vsip_lud_getattr_f(const vsip_lu_f *, vsip_lu_attr_f *);

/* (lu): Frees the object, unless it is NULL, and returns 0. */
int vsip_clud_destroy_d(vsip_clu_d *);
int vsip_clud_destroy_f(vsip_clu_f *);
int vsip_lud_destroy_d(vsip_lu_d *);
int vsip_lud_destroy_f(vsip_lu_f *);

/* ---- linalg: products ---- */

/* (a, b): The sum of a[k] * b[k], with neither conjugated. */
vsip_cscalar_d vsip_cvdot_d(const vsip_cvview_d *, const vsip_cvview_d *);
vsip_cscalar_f vsip_cvdot_f(const vsip_cvview_f *, const vsip_cvview_f *);
vsip_scalar_d vsip_vdot_d(const vsip_vview_d *, const vsip_vview_d *);
vsip_scalar_f vsip_vdot_f(const vsip_vview_f *, const vsip_vview_f *);

/* (a, b): The sum of a[k] * conj(b[k]). */
vsip_cscalar_d vsip_cvjdot_d(const vsip_cvview_d *, const vsip_cvview_d *);
vsip_cscalar_f vsip_cvjdot_f(const vsip_cvview_f *, const vsip_cvview_f *);

/* (a, result): The transpose. A square matrix may be its own result. */
void vsip_cmtrans_d(const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmtrans_f(const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_mtrans_d(const vsip_mview_d *, const vsip_mview_d *);
void vsip_mtrans_f(const vsip_mview_f *, const vsip_mview_f *);

/* (a, result): The conjugate transpose. A square matrix may be its own result. */
void vsip_cmherm_d(const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmherm_f(const vsip_cmview_f *, const vsip_cmview_f *);

/* (a, b, result): The product of a and b, or of a and the transpose of b. */
void vsip_cmprod_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmprod_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cmprodt_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmprodt_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_mprod_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mprod_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_mprodt_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mprodt_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);

/* (a, b, result): The product of a and the conjugate transpose (h) or the conjugate (j) of b. */
void vsip_cmprodh_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmprodh_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cmprodj_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmprodj_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);

/* (a, b, result): The product of a, which is 3 x 3 or 4 x 4, and b. */
void vsip_cmprod3_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmprod3_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_cmprod4_d(const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmprod4_f(const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_mprod3_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mprod3_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_mprod4_d(const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mprod4_f(const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);

/* (a, x, result): The product of a and the column x. */
void vsip_cmvprod_d(const vsip_cmview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cmvprod_f(const vsip_cmview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mvprod_d(const vsip_mview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_mvprod_f(const vsip_mview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (a, x, result): The product of a, which is 3 x 3 or 4 x 4, and the column x. */
void vsip_cmvprod3_d(const vsip_cmview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cmvprod3_f(const vsip_cmview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_cmvprod4_d(const vsip_cmview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cmvprod4_f(const vsip_cmview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_mvprod3_d(const vsip_mview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_mvprod3_f(const vsip_mview_f *, const vsip_vview_f *, const vsip_vview_f *);
void vsip_mvprod4_d(const vsip_mview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_mvprod4_f(const vsip_mview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (x, a, result): The product of the row x and a. */
void vsip_cvmprod_d(const vsip_cvview_d *, const vsip_cmview_d *, const vsip_cvview_d *);
void vsip_cvmprod_f(const vsip_cvview_f *, const vsip_cmview_f *, const vsip_cvview_f *);
void vsip_vmprod_d(const vsip_vview_d *, const vsip_mview_d *, const vsip_vview_d *);
void vsip_vmprod_f(const vsip_vview_f *, const vsip_mview_f *, const vsip_vview_f *);

/* (alpha, a, op_a, b, op_b, beta, c): c = alpha * op_a(a) op_b(b) + beta * c. If beta is 0, what c
   held does not matter. */
void vsip_cgemp_d(vsip_cscalar_d, const vsip_cmview_d *, vsip_mat_op, const vsip_cmview_d *, vsip_mat_op, vsip_cscalar_d, const vsip_cmview_d *);
void vsip_cgemp_f(vsip_cscalar_f, const vsip_cmview_f *, vsip_mat_op, const vsip_cmview_f *, vsip_mat_op, vsip_cscalar_f, const vsip_cmview_f *);
void vsip_gemp_d(vsip_scalar_d, const vsip_mview_d *, vsip_mat_op, const vsip_mview_d *, vsip_mat_op, vsip_scalar_d, const vsip_mview_d *);
void vsip_gemp_f(vsip_scalar_f, const vsip_mview_f *, vsip_mat_op, const vsip_mview_f *, vsip_mat_op, vsip_scalar_f, const vsip_mview_f *);

/* (alpha, a, op, beta, c): c = alpha * op(a) + beta * c. If beta is 0, what c held does not matter.
   */
void vsip_cgems_d(vsip_cscalar_d, const vsip_cmview_d *, vsip_mat_op, vsip_cscalar_d, const vsip_cmview_d *);
void vsip_cgems_f(vsip_cscalar_f, const vsip_cmview_f *, vsip_mat_op, vsip_cscalar_f, const vsip_cmview_f *);
void vsip_gems_d(vsip_scalar_d, const vsip_mview_d *, vsip_mat_op, vsip_scalar_d, const vsip_mview_d *);
void vsip_gems_f(vsip_scalar_f, const vsip_mview_f *, vsip_mat_op, vsip_scalar_f, const vsip_mview_f *);

/* (alpha, x, y, result): result[i][j] = alpha * x[i] * conj(y[j]). */
void vsip_cvouter_d(vsip_cscalar_d, const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cmview_d *);
void vsip_cvouter_f(vsip_cscalar_f, const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cmview_f *);
void vsip_vouter_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_d *, const vsip_mview_d *);
void vsip_vouter_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_f *, const vsip_mview_f *);

/* (alpha, x, y, result): result[i][j] = alpha * x[j] * y[i]: a column for each element of x. */
void vsip_cvkron_d(vsip_cscalar_d, const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cmview_d *);
void vsip_cvkron_f(vsip_cscalar_f, const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cmview_f *);
void vsip_vkron_d(vsip_scalar_d, const vsip_vview_d *, const vsip_vview_d *, const vsip_mview_d *);
void vsip_vkron_f(vsip_scalar_f, const vsip_vview_f *, const vsip_vview_f *, const vsip_mview_f *);

/* (alpha, a, b, result): A block for each element of a, which is alpha times that element times b.
   */
void vsip_cmkron_d(vsip_cscalar_d, const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cmkron_f(vsip_cscalar_f, const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_mkron_d(vsip_scalar_d, const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_mkron_f(vsip_scalar_f, const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);

/* ---- linalg: qr ---- */

/* (m, n, option): An object for the factors of m x n matrices, where m is at least n. NULL if that
   is too large. */
vsip_cqr_d *vsip_cqrd_create_d(vsip_length, vsip_length, vsip_qrd_qopt);
vsip_cqr_f *vsip_cqrd_create_f(vsip_length, vsip_length, vsip_qrd_qopt);
vsip_qr_d *vsip_qrd_create_d(vsip_length, vsip_length, vsip_qrd_qopt);
vsip_qr_f *vsip_qrd_create_f(vsip_length, vsip_length, vsip_qrd_qopt);

/* (qr, a): Factors a, which is neither changed nor needed afterwards. The diagonal of R is real and
   positive. Nonzero if the columns are not independent, or not finite. */
int vsip_cqrd_d(vsip_cqr_d *, const vsip_cmview_d *);
int vsip_cqrd_f(vsip_cqr_f *, const vsip_cmview_f *);
int vsip_qrd_d(vsip_qr_d *, const vsip_mview_d *);
int vsip_qrd_f(vsip_qr_f *, const vsip_mview_f *);

/* (qr, problem, xb): Replaces the first n rows of xb, which holds B, by the solution of A^H A X = B
   or by that of A X = B in least squares. Nonzero if there are no factors. */
int vsip_cqrsol_d(const vsip_cqr_d *, vsip_qrd_prob, const vsip_cmview_d *);
int vsip_cqrsol_f(const vsip_cqr_f *, vsip_qrd_prob, const vsip_cmview_f *);
int vsip_qrsol_d(const vsip_qr_d *, vsip_qrd_prob, const vsip_mview_d *);
int vsip_qrsol_f(const vsip_qr_f *, vsip_qrd_prob, const vsip_mview_f *);

/* (qr, op, alpha, xb): Replaces xb, which holds B, by the solution of op(R) X = alpha B. Nonzero if
   there are no factors. */
int vsip_cqrdsolr_d(const vsip_cqr_d *, vsip_mat_op, vsip_cscalar_d, const vsip_cmview_d *);
int vsip_cqrdsolr_f(const vsip_cqr_f *, vsip_mat_op, vsip_cscalar_f, const vsip_cmview_f *);
int vsip_qrdsolr_d(const vsip_qr_d *, vsip_mat_op, vsip_scalar_d, const vsip_mview_d *);
int vsip_qrdsolr_f(const vsip_qr_f *, vsip_mat_op, vsip_scalar_f, const vsip_mview_f *);

/* (qr, op, side, c): Replaces c by op(Q) C or C op(Q). A result of another size goes where the
   offset and the strides of c lead. Nonzero if there are no factors. */
int vsip_cqrdprodq_d(const vsip_cqr_d *, vsip_mat_op, vsip_mat_side, const vsip_cmview_d *);
int vsip_cqrdprodq_f(const vsip_cqr_f *, vsip_mat_op, vsip_mat_side, const vsip_cmview_f *);
int vsip_qrdprodq_d(const vsip_qr_d *, vsip_mat_op, vsip_mat_side, const vsip_mview_d *);
int vsip_qrdprodq_f(const vsip_qr_f *, vsip_mat_op, vsip_mat_side, const vsip_mview_f *);

/* (qr, attributes): What the object was created with. */
void vsip_cqrd_getattr_d(const vsip_cqr_d *, vsip_qr_attr_f *);
void vsip_cqrd_getattr_f(const vsip_cqr_f *, vsip_qr_attr_f *);
void vsip_qrd_getattr_d(const vsip_qr_d *, vsip_qr_attr_f *);
void vsip_qrd_getattr_f(const vsip_qr_f *, vsip_qr_attr_f *);

/* (qr): Frees the object, unless it is NULL, and returns 0. */
int vsip_cqrd_destroy_d(vsip_cqr_d *);
int vsip_cqrd_destroy_f(vsip_cqr_f *);
int vsip_qrd_destroy_d(vsip_qr_d *);
int vsip_qrd_destroy_f(vsip_qr_f *);

/* ---- linalg: solvers ---- */

/* (a, xb): Replaces xb, which holds B, by the solution of A^H A X = B. Positive if the columns of a
   are not independent, and -1 if memory runs out. */
int vsip_ccovsol_d(const vsip_cmview_d *, const vsip_cmview_d *);
int vsip_ccovsol_f(const vsip_cmview_f *, const vsip_cmview_f *);
int vsip_covsol_d(const vsip_mview_d *, const vsip_mview_d *);
int vsip_covsol_f(const vsip_mview_f *, const vsip_mview_f *);

/* (a, xb): Replaces the first rows of xb, which holds B, by the X that brings A X closest to B.
   Positive if the columns of a are not independent, and -1 if memory runs out. */
int vsip_cllsqsol_d(const vsip_cmview_d *, const vsip_cmview_d *);
int vsip_cllsqsol_f(const vsip_cmview_f *, const vsip_cmview_f *);
int vsip_llsqsol_d(const vsip_mview_d *, const vsip_mview_d *);
int vsip_llsqsol_f(const vsip_mview_f *, const vsip_mview_f *);

/* (t, b, work, x): Solves T x = b, where t is the first row of the Hermitian Toeplitz matrix T.
   work is not used. Positive if T is not positive definite, and -1 if memory runs out. */
int vsip_ctoepsol_d(const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
int vsip_ctoepsol_f(const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
int vsip_toepsol_d(const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
int vsip_toepsol_f(const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* ---- linalg: svd ---- */

/* (m, n, u, v): An object for the singular vectors of m x n matrices. NULL if they are too large.
   */
vsip_csv_d *vsip_csvd_create_d(vsip_length, vsip_length, vsip_svd_uv, vsip_svd_uv);
vsip_csv_f *vsip_csvd_create_f(vsip_length, vsip_length, vsip_svd_uv, vsip_svd_uv);
vsip_sv_d *vsip_svd_create_d(vsip_length, vsip_length, vsip_svd_uv, vsip_svd_uv);
vsip_sv_f *vsip_svd_create_f(vsip_length, vsip_length, vsip_svd_uv, vsip_svd_uv);

/* (svd, a, values): Decomposes a, which is neither changed nor needed afterwards, and gives its
   singular values from the greatest down. Nonzero if it is not finite, or they do not converge. */
int vsip_csvd_d(vsip_csv_d *, const vsip_cmview_d *, vsip_vview_d *);
int vsip_csvd_f(vsip_csv_f *, const vsip_cmview_f *, vsip_vview_f *);
int vsip_svd_d(vsip_sv_d *, const vsip_mview_d *, vsip_vview_d *);
int vsip_svd_f(vsip_sv_f *, const vsip_mview_f *, vsip_vview_f *);

/* (svd, op, side, c): Replaces c by its product with op(U) or op(V). A result of another size goes
   where the offset and the strides of c lead. Nonzero if there is no decomposition. */
int vsip_csvdprodu_d(const vsip_csv_d *, vsip_mat_op, vsip_mat_side, const vsip_cmview_d *);
int vsip_csvdprodu_f(const vsip_csv_f *, vsip_mat_op, vsip_mat_side, const vsip_cmview_f *);
int vsip_csvdprodv_d(const vsip_csv_d *, vsip_mat_op, vsip_mat_side, const vsip_cmview_d *);
int vsip_csvdprodv_f(const vsip_csv_f *, vsip_mat_op, vsip_mat_side, const vsip_cmview_f *);
int vsip_svdprodu_d(const vsip_sv_d *, vsip_mat_op, vsip_mat_side, const vsip_mview_d *);
int vsip_svdprodu_f(const vsip_sv_f *, vsip_mat_op, vsip_mat_side, const vsip_mview_f *);
int vsip_svdprodv_d(const vsip_sv_d *, vsip_mat_op, vsip_mat_side, const vsip_mview_d *);
int vsip_svdprodv_f(const vsip_sv_f *, vsip_mat_op, vsip_mat_side, const vsip_mview_f *);

/* (svd, low, high, c): The columns of U or V from low to high, both included. They go where the
   offset and the strides of c lead. Nonzero if there is no decomposition. */
int vsip_csvdmatu_d(const vsip_csv_d *, vsip_index, vsip_index, const vsip_cmview_d *);
int vsip_csvdmatu_f(const vsip_csv_f *, vsip_index, vsip_index, const vsip_cmview_f *);
int vsip_csvdmatv_d(const vsip_csv_d *, vsip_index, vsip_index, const vsip_cmview_d *);
int vsip_csvdmatv_f(const vsip_csv_f *, vsip_index, vsip_index, const vsip_cmview_f *);
int vsip_svdmatu_d(const vsip_sv_d *, vsip_index, vsip_index, const vsip_mview_d *);
int vsip_svdmatu_f(const vsip_sv_f *, vsip_index, vsip_index, const vsip_mview_f *);
int vsip_svdmatv_d(const vsip_sv_d *, vsip_index, vsip_index, const vsip_mview_d *);
int vsip_svdmatv_f(const vsip_sv_f *, vsip_index, vsip_index, const vsip_mview_f *);

/* (svd, attributes): What the object was created with. */
void vsip_csvd_getattr_d(const vsip_csv_d *, vsip_sv_attr_f *);
void vsip_csvd_getattr_f(const vsip_csv_f *, vsip_sv_attr_f *);
void vsip_svd_getattr_d(const vsip_sv_d *, vsip_sv_attr_f *);
void vsip_svd_getattr_f(const vsip_sv_f *, vsip_sv_attr_f *);

/* (svd): Frees the object, unless it is NULL, and returns 0. */
int vsip_csvd_destroy_d(vsip_csv_d *);
int vsip_csvd_destroy_f(vsip_csv_f *);
int vsip_svd_destroy_d(vsip_sv_d *);
int vsip_svd_destroy_f(vsip_sv_f *);

/* ---- random ---- */

/* (seed, streams, id, kind): Stream id of streams, counting from 1. An id of 0 is taken as 1, and
   the seed modulo 2^32. */
vsip_randstate *vsip_randcreate(vsip_index, vsip_index, vsip_index, vsip_rng);

/* (stream): Destroys a stream, and returns 0. */
int vsip_randdestroy(vsip_randstate *);

/* (stream): The next value, or pair of parts, between 0 and 1. */
vsip_cscalar_d vsip_crandu_d(vsip_randstate *);
vsip_cscalar_f vsip_crandu_f(vsip_randstate *);
vsip_scalar_d vsip_randu_d(vsip_randstate *);
vsip_scalar_f vsip_randu_f(vsip_randstate *);

/* (stream): The next roughly Gaussian value, with mean 0 and variance 1. */
vsip_cscalar_d vsip_crandn_d(vsip_randstate *);
vsip_cscalar_f vsip_crandn_f(vsip_randstate *);
vsip_scalar_d vsip_randn_d(vsip_randstate *);
vsip_scalar_f vsip_randn_f(vsip_randstate *);

/* (stream, result): The next uniform values. A matrix is filled along its shorter stride first. */
void vsip_cmrandu_d(vsip_randstate *, const vsip_cmview_d *);
void vsip_cmrandu_f(vsip_randstate *, const vsip_cmview_f *);
void vsip_cvrandu_d(vsip_randstate *, const vsip_cvview_d *);
void vsip_cvrandu_f(vsip_randstate *, const vsip_cvview_f *);
void vsip_mrandu_d(vsip_randstate *, const vsip_mview_d *);
void vsip_mrandu_f(vsip_randstate *, const vsip_mview_f *);
void vsip_vrandu_d(vsip_randstate *, const vsip_vview_d *);
void vsip_vrandu_f(vsip_randstate *, const vsip_vview_f *);

/* (stream, result): The next roughly Gaussian values, in the same order. */
void vsip_cmrandn_d(vsip_randstate *, const vsip_cmview_d *);
void vsip_cmrandn_f(vsip_randstate *, const vsip_cmview_f *);
void vsip_cvrandn_d(vsip_randstate *, const vsip_cvview_d *);
void vsip_cvrandn_f(vsip_randstate *, const vsip_cvview_f *);
void vsip_mrandn_d(vsip_randstate *, const vsip_mview_d *);
void vsip_mrandn_f(vsip_randstate *, const vsip_mview_f *);
void vsip_vrandn_d(vsip_randstate *, const vsip_vview_d *);
void vsip_vrandn_f(vsip_randstate *, const vsip_vview_f *);

/* ---- scalar: complex ---- */

/* (re, im, result): re + j * im. */
void vsip_CMPLX_d(vsip_scalar_d, vsip_scalar_d, vsip_cscalar_d *);
void vsip_CMPLX_f(vsip_scalar_f, vsip_scalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_cmplx_d(vsip_scalar_d, vsip_scalar_d);
vsip_cscalar_f vsip_cmplx_f(vsip_scalar_f, vsip_scalar_f);

/* (radius, angle, result): radius * exp(j * angle). */
void vsip_RECT_d(vsip_scalar_d, vsip_scalar_d, vsip_cscalar_d *);
void vsip_RECT_f(vsip_scalar_f, vsip_scalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_rect_d(vsip_scalar_d, vsip_scalar_d);
vsip_cscalar_f vsip_rect_f(vsip_scalar_f, vsip_scalar_f);

/* (a, result): The conjugate. */
void vsip_CONJ_d(vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CONJ_f(vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_conj_d(vsip_cscalar_d);
vsip_cscalar_f vsip_conj_f(vsip_cscalar_f);

/* (a, result): -a. */
void vsip_CNEG_d(vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CNEG_f(vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_cneg_d(vsip_cscalar_d);
vsip_cscalar_f vsip_cneg_f(vsip_cscalar_f);

/* (a, b, result): a + b. */
void vsip_CADD_d(vsip_cscalar_d, vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CADD_f(vsip_cscalar_f, vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_cadd_d(vsip_cscalar_d, vsip_cscalar_d);
vsip_cscalar_f vsip_cadd_f(vsip_cscalar_f, vsip_cscalar_f);

/* (a, b, result): a + b, for a real a. */
void vsip_RCADD_d(vsip_scalar_d, vsip_cscalar_d, vsip_cscalar_d *);
void vsip_RCADD_f(vsip_scalar_f, vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_rcadd_d(vsip_scalar_d, vsip_cscalar_d);
vsip_cscalar_f vsip_rcadd_f(vsip_scalar_f, vsip_cscalar_f);

/* (a, b, result): a - b. */
void vsip_CSUB_d(vsip_cscalar_d, vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CSUB_f(vsip_cscalar_f, vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_csub_d(vsip_cscalar_d, vsip_cscalar_d);
vsip_cscalar_f vsip_csub_f(vsip_cscalar_f, vsip_cscalar_f);

/* (a, b, result): a - b, for a real a. */
void vsip_RCSUB_d(vsip_scalar_d, vsip_cscalar_d, vsip_cscalar_d *);
void vsip_RCSUB_f(vsip_scalar_f, vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_rcsub_d(vsip_scalar_d, vsip_cscalar_d);
vsip_cscalar_f vsip_rcsub_f(vsip_scalar_f, vsip_cscalar_f);

/* (a, b, result): a - b, for a real b. */
void vsip_CRSUB_d(vsip_cscalar_d, vsip_scalar_d, vsip_cscalar_d *);
void vsip_CRSUB_f(vsip_cscalar_f, vsip_scalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_crsub_d(vsip_cscalar_d, vsip_scalar_d);
vsip_cscalar_f vsip_crsub_f(vsip_cscalar_f, vsip_scalar_f);

/* (a, b, result): a * b. */
void vsip_CMUL_d(vsip_cscalar_d, vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CMUL_f(vsip_cscalar_f, vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_cmul_d(vsip_cscalar_d, vsip_cscalar_d);
vsip_cscalar_f vsip_cmul_f(vsip_cscalar_f, vsip_cscalar_f);

/* (a, b, result): a * b, for a real a. */
void vsip_RCMUL_d(vsip_scalar_d, vsip_cscalar_d, vsip_cscalar_d *);
void vsip_RCMUL_f(vsip_scalar_f, vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_rcmul_d(vsip_scalar_d, vsip_cscalar_d);
vsip_cscalar_f vsip_rcmul_f(vsip_scalar_f, vsip_cscalar_f);

/* (a, b, result): a * conj(b). */
void vsip_CJMUL_d(vsip_cscalar_d, vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CJMUL_f(vsip_cscalar_f, vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_cjmul_d(vsip_cscalar_d, vsip_cscalar_d);
vsip_cscalar_f vsip_cjmul_f(vsip_cscalar_f, vsip_cscalar_f);

/* (a, b, result): a / b, with no overflow on the way. */
void vsip_CDIV_d(vsip_cscalar_d, vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CDIV_f(vsip_cscalar_f, vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_cdiv_d(vsip_cscalar_d, vsip_cscalar_d);
vsip_cscalar_f vsip_cdiv_f(vsip_cscalar_f, vsip_cscalar_f);

/* (a, b, result): a / b, for a real b. */
void vsip_CRDIV_d(vsip_cscalar_d, vsip_scalar_d, vsip_cscalar_d *);
void vsip_CRDIV_f(vsip_cscalar_f, vsip_scalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_crdiv_d(vsip_cscalar_d, vsip_scalar_d);
vsip_cscalar_f vsip_crdiv_f(vsip_cscalar_f, vsip_scalar_f);

/* (a, result): 1 / a, with no overflow on the way. */
void vsip_CRECIP_d(vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CRECIP_f(vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_crecip_d(vsip_cscalar_d);
vsip_cscalar_f vsip_crecip_f(vsip_cscalar_f);

/* (a, result): The square root whose real part is not negative. */
void vsip_CSQRT_d(vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CSQRT_f(vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_csqrt_d(vsip_cscalar_d);
vsip_cscalar_f vsip_csqrt_f(vsip_cscalar_f);

/* (a, result): e to the power a. */
void vsip_CEXP_d(vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CEXP_f(vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_cexp_d(vsip_cscalar_d);
vsip_cscalar_f vsip_cexp_f(vsip_cscalar_f);

/* (a, result): The natural logarithm, with an imaginary part from -pi to pi. */
void vsip_CLOG_d(vsip_cscalar_d, vsip_cscalar_d *);
void vsip_CLOG_f(vsip_cscalar_f, vsip_cscalar_f *);
vsip_cscalar_d vsip_clog_d(vsip_cscalar_d);
vsip_cscalar_f vsip_clog_f(vsip_cscalar_f);

/* (a): The real or the imaginary part. */
vsip_scalar_d vsip_imag_d(vsip_cscalar_d);
vsip_scalar_f vsip_imag_f(vsip_cscalar_f);
vsip_scalar_d vsip_real_d(vsip_cscalar_d);
vsip_scalar_f vsip_real_f(vsip_cscalar_f);

/* (a): The magnitude, with no overflow on the way. */
vsip_scalar_d vsip_cmag_d(vsip_cscalar_d);
vsip_scalar_f vsip_cmag_f(vsip_cscalar_f);

/* (a): The squared magnitude. */
vsip_scalar_d vsip_cmagsq_d(vsip_cscalar_d);
vsip_scalar_f vsip_cmagsq_f(vsip_cscalar_f);

/* (a): The angle, from -pi to pi. */
vsip_scalar_d vsip_arg_d(vsip_cscalar_d);
vsip_scalar_f vsip_arg_f(vsip_cscalar_f);

/* (a, radius, angle): The magnitude and the angle. */
void vsip_polar_d(vsip_cscalar_d, vsip_scalar_d *, vsip_scalar_d *);
void vsip_polar_f(vsip_cscalar_f, vsip_scalar_f *, vsip_scalar_f *);

/* ---- scalar: index ---- */

/* (row, column): A matrix index. */
vsip_scalar_mi vsip_matindex(vsip_scalar_vi, vsip_scalar_vi);

/* (row, column, result): The same, through a pointer. */
void vsip_MATINDEX(vsip_scalar_vi, vsip_scalar_vi, vsip_scalar_mi *);

/* (index): Its row. */
vsip_scalar_vi vsip_mrowindex(vsip_scalar_mi);
vsip_scalar_vi vsip_rowindex(vsip_scalar_mi);

/* (index): Its column. */
vsip_scalar_vi vsip_colindex(vsip_scalar_mi);
vsip_scalar_vi vsip_mcolindex(vsip_scalar_mi);

/* (z, y, x): A tensor index. */
vsip_scalar_ti vsip_tenindex(vsip_scalar_vi, vsip_scalar_vi, vsip_scalar_vi);

/* (z, y, x, result): The same, through a pointer. */
void vsip_TENINDEX(vsip_scalar_vi, vsip_scalar_vi, vsip_scalar_vi, vsip_scalar_ti *);

/* (index): One of its coordinates. */
vsip_scalar_vi vsip_txindex(vsip_scalar_ti);
vsip_scalar_vi vsip_tyindex(vsip_scalar_ti);
vsip_scalar_vi vsip_tzindex(vsip_scalar_ti);

/* ---- scalar: real ---- */

/* (x): The sine, the cosine and the tangent, of radians. */
vsip_scalar_d vsip_cos_d(vsip_scalar_d);
vsip_scalar_f vsip_cos_f(vsip_scalar_f);
vsip_scalar_d vsip_sin_d(vsip_scalar_d);
vsip_scalar_f vsip_sin_f(vsip_scalar_f);
vsip_scalar_d vsip_tan_d(vsip_scalar_d);
vsip_scalar_f vsip_tan_f(vsip_scalar_f);

/* (x): The inverse sine, cosine and tangent. */
vsip_scalar_d vsip_acos_d(vsip_scalar_d);
vsip_scalar_f vsip_acos_f(vsip_scalar_f);
vsip_scalar_d vsip_asin_d(vsip_scalar_d);
vsip_scalar_f vsip_asin_f(vsip_scalar_f);
vsip_scalar_d vsip_atan_d(vsip_scalar_d);
vsip_scalar_f vsip_atan_f(vsip_scalar_f);

/* (x): The hyperbolic sine, cosine and tangent. */
vsip_scalar_d vsip_cosh_d(vsip_scalar_d);
vsip_scalar_f vsip_cosh_f(vsip_scalar_f);
vsip_scalar_d vsip_sinh_d(vsip_scalar_d);
vsip_scalar_f vsip_sinh_f(vsip_scalar_f);
vsip_scalar_d vsip_tanh_d(vsip_scalar_d);
vsip_scalar_f vsip_tanh_f(vsip_scalar_f);

/* (y, x): The angle of the point (x, y), from -pi to pi. */
vsip_scalar_d vsip_atan2_d(vsip_scalar_d, vsip_scalar_d);
vsip_scalar_f vsip_atan2_f(vsip_scalar_f, vsip_scalar_f);

/* (x): e or 10 to the power x. */
vsip_scalar_d vsip_exp10_d(vsip_scalar_d);
vsip_scalar_f vsip_exp10_f(vsip_scalar_f);
vsip_scalar_d vsip_exp_d(vsip_scalar_d);
vsip_scalar_f vsip_exp_f(vsip_scalar_f);

/* (x): The logarithm to base e or 10. */
vsip_scalar_d vsip_log10_d(vsip_scalar_d);
vsip_scalar_f vsip_log10_f(vsip_scalar_f);
vsip_scalar_d vsip_log_d(vsip_scalar_d);
vsip_scalar_f vsip_log_f(vsip_scalar_f);

/* (x, y): x to the power y. */
vsip_scalar_d vsip_pow_d(vsip_scalar_d, vsip_scalar_d);
vsip_scalar_f vsip_pow_f(vsip_scalar_f, vsip_scalar_f);

/* (x): sqrt(x) and 1 / sqrt(x). */
vsip_scalar_d vsip_rsqrt_d(vsip_scalar_d);
vsip_scalar_f vsip_rsqrt_f(vsip_scalar_f);
vsip_scalar_d vsip_sqrt_d(vsip_scalar_d);
vsip_scalar_f vsip_sqrt_f(vsip_scalar_f);

/* (x, y): sqrt(x * x + y * y), with no overflow on the way. */
vsip_scalar_d vsip_hypot_d(vsip_scalar_d, vsip_scalar_d);
vsip_scalar_f vsip_hypot_f(vsip_scalar_f, vsip_scalar_f);

/* (x): The absolute value. */
vsip_scalar_d vsip_mag_d(vsip_scalar_d);
vsip_scalar_f vsip_mag_f(vsip_scalar_f);
vsip_scalar_i vsip_mag_i(vsip_scalar_i);

/* (x): Rounds down or up. */
vsip_scalar_d vsip_ceil_d(vsip_scalar_d);
vsip_scalar_f vsip_ceil_f(vsip_scalar_f);
vsip_scalar_d vsip_floor_d(vsip_scalar_d);
vsip_scalar_f vsip_floor_f(vsip_scalar_f);

/* (x, y): The remainder of x / y, with the sign of x. */
vsip_scalar_d vsip_fmod_d(vsip_scalar_d, vsip_scalar_d);
vsip_scalar_f vsip_fmod_f(vsip_scalar_f, vsip_scalar_f);

/* (x, y): x > y ? x : y and x < y ? x : y. */
vsip_scalar_d vsip_max_d(vsip_scalar_d, vsip_scalar_d);
vsip_scalar_f vsip_max_f(vsip_scalar_f, vsip_scalar_f);
vsip_scalar_i vsip_max_i(vsip_scalar_i, vsip_scalar_i);
vsip_scalar_d vsip_min_d(vsip_scalar_d, vsip_scalar_d);
vsip_scalar_f vsip_min_f(vsip_scalar_f, vsip_scalar_f);
vsip_scalar_i vsip_min_i(vsip_scalar_i, vsip_scalar_i);

/* ---- signal: convolution ---- */

/* (kernel, symmetry, length, decimation, support, times, hint): A convolution of length samples
   with a kernel that is no longer, and is given as for a FIR filter. */
vsip_cconv1d_d *vsip_cconv1d_create_d(const vsip_cvview_d *, vsip_symmetry, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_cconv1d_f *vsip_cconv1d_create_f(const vsip_cvview_f *, vsip_symmetry, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_conv1d_d *vsip_conv1d_create_d(const vsip_vview_d *, vsip_symmetry, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_conv1d_f *vsip_conv1d_create_f(const vsip_vview_f *, vsip_symmetry, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_rcconv1d_d *vsip_rcconv1d_create_d(const vsip_vview_d *, vsip_symmetry, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_rcconv1d_f *vsip_rcconv1d_create_f(const vsip_vview_f *, vsip_symmetry, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);

/* (convolution, x, result): Convolves x, with zeros beyond its ends. For m taps, the full, same and
   minimum supports start at outputs 0, m / 2 and m - 1. */
void vsip_cconvolve1d_d(const vsip_cconv1d_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_cconvolve1d_f(const vsip_cconv1d_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_convolve1d_d(const vsip_conv1d_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_convolve1d_f(const vsip_conv1d_f *, const vsip_vview_f *, const vsip_vview_f *);
void vsip_rcconvolve1d_d(const vsip_rcconv1d_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_rcconvolve1d_f(const vsip_rcconv1d_f *, const vsip_cvview_f *, const vsip_cvview_f *);

/* (convolution, attributes): Describes a convolution. */
void vsip_cconv1d_getattr_d(const vsip_cconv1d_d *, vsip_conv1d_attr *);
void vsip_cconv1d_getattr_f(const vsip_cconv1d_f *, vsip_conv1d_attr *);
void vsip_conv1d_getattr_d(const vsip_conv1d_d *, vsip_conv1d_attr *);
void vsip_conv1d_getattr_f(const vsip_conv1d_f *, vsip_conv1d_attr *);
void vsip_rcconv1d_getattr_d(const vsip_rcconv1d_d *, vsip_conv1d_attr *);
void vsip_rcconv1d_getattr_f(const vsip_rcconv1d_f *, vsip_conv1d_attr *);

/* (convolution): Destroys a convolution, and returns 0. */
int vsip_conv1d_destroy_d(vsip_conv1d_d *);
int vsip_conv1d_destroy_f(vsip_conv1d_f *);

/* (convolution): The same, with the type of result that the standard gives these. */
vsip_length vsip_cconv1d_destroy_d(vsip_cconv1d_d *);
vsip_length vsip_cconv1d_destroy_f(vsip_cconv1d_f *);
vsip_length vsip_rcconv1d_destroy_d(vsip_rcconv1d_d *);
vsip_length vsip_rcconv1d_destroy_f(vsip_rcconv1d_f *);

/* ---- signal: convolution_2d ---- */

/* (kernel, symmetry, rows, columns, decimation, support, times, hint): A convolution of matrices of
   this size with a kernel that is no larger. A symmetric kernel is given by its first quadrant. The
   symmetry, the decimation and the support apply to both axes. */
vsip_cconv2d_d *vsip_cconv2d_create_d(const vsip_cmview_d *, vsip_symmetry, vsip_length, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_cconv2d_f *vsip_cconv2d_create_f(const vsip_cmview_f *, vsip_symmetry, vsip_length, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_conv2d_d *vsip_conv2d_create_d(const vsip_mview_d *, vsip_symmetry, vsip_length, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_conv2d_f *vsip_conv2d_create_f(const vsip_mview_f *, vsip_symmetry, vsip_length, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_rcconv2d_d *vsip_rcconv2d_create_d(const vsip_mview_d *, vsip_symmetry, vsip_length, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_rcconv2d_f *vsip_rcconv2d_create_f(const vsip_mview_f *, vsip_symmetry, vsip_length, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);

/* (convolution, x, result): Convolves x, with zeros beyond its edges. Along each axis the outputs
   are as for a vector. */
void vsip_cconvolve2d_d(const vsip_cconv2d_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_cconvolve2d_f(const vsip_cconv2d_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_convolve2d_d(const vsip_conv2d_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_convolve2d_f(const vsip_conv2d_f *, const vsip_mview_f *, const vsip_mview_f *);
void vsip_rcconvolve2d_d(const vsip_rcconv2d_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_rcconvolve2d_f(const vsip_rcconv2d_f *, const vsip_cmview_f *, const vsip_cmview_f *);

/* (convolution, attributes): Describes a convolution. */
void vsip_cconv2d_getattr_d(const vsip_cconv2d_d *, vsip_conv2d_attr_f *);
void vsip_cconv2d_getattr_f(const vsip_cconv2d_f *, vsip_conv2d_attr_f *);
void vsip_conv2d_getattr_d(const vsip_conv2d_d *, vsip_conv2d_attr_f *);
void vsip_conv2d_getattr_f(const vsip_conv2d_f *, vsip_conv2d_attr_f *);
void vsip_rcconv2d_getattr_d(const vsip_rcconv2d_d *, vsip_conv2d_attr_f *);
void vsip_rcconv2d_getattr_f(const vsip_rcconv2d_f *, vsip_conv2d_attr_f *);

/* (convolution): Destroys a convolution, and returns 0. */
vsip_length vsip_cconv2d_destroy_d(vsip_cconv2d_d *);
vsip_length vsip_cconv2d_destroy_f(vsip_cconv2d_f *);
vsip_length vsip_conv2d_destroy_d(vsip_conv2d_d *);
vsip_length vsip_conv2d_destroy_f(vsip_conv2d_f *);
vsip_length vsip_rcconv2d_destroy_d(vsip_rcconv2d_d *);
vsip_length vsip_rcconv2d_destroy_f(vsip_rcconv2d_f *);

/* ---- signal: correlation ---- */

/* (reference_length, length, support, times, hint): A correlation of length samples with a
   reference that is no longer. It has the direct sum's accuracy, whatever the hint. */
vsip_ccorr1d_d *vsip_ccorr1d_create_d(vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_ccorr1d_f *vsip_ccorr1d_create_f(vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_corr1d_d *vsip_corr1d_create_d(vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_corr1d_f *vsip_corr1d_create_f(vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);

/* (correlation, bias, reference, x, result): For each lag, the sum of reference times the conjugate
   of x. An unbiased one is divided by its number of terms. */
void vsip_ccorrelate1d_d(const vsip_ccorr1d_d *, vsip_bias, const vsip_cvview_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_ccorrelate1d_f(const vsip_ccorr1d_f *, vsip_bias, const vsip_cvview_f *, const vsip_cvview_f *, const vsip_cvview_f *);
void vsip_correlate1d_d(const vsip_corr1d_d *, vsip_bias, const vsip_vview_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_correlate1d_f(const vsip_corr1d_f *, vsip_bias, const vsip_vview_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (correlation, attributes): Describes a correlation. */
void vsip_ccorr1d_getattr_d(const vsip_ccorr1d_d *, vsip_corr1d_attr *);
void vsip_ccorr1d_getattr_f(const vsip_ccorr1d_f *, vsip_corr1d_attr *);
void vsip_corr1d_getattr_d(const vsip_corr1d_d *, vsip_corr1d_attr *);
void vsip_corr1d_getattr_f(const vsip_corr1d_f *, vsip_corr1d_attr *);

/* (correlation): Destroys a correlation, and returns 0. */
int vsip_ccorr1d_destroy_d(vsip_ccorr1d_d *);
int vsip_ccorr1d_destroy_f(vsip_ccorr1d_f *);
int vsip_corr1d_destroy_d(vsip_corr1d_d *);
int vsip_corr1d_destroy_f(vsip_corr1d_f *);

/* (reference_rows, reference_columns, rows, columns, support, times, hint): A correlation of
   matrices of this size with a reference that is no larger. */
vsip_ccorr2d_d *vsip_ccorr2d_create_d(vsip_length, vsip_length, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_ccorr2d_f *vsip_ccorr2d_create_f(vsip_length, vsip_length, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_corr2d_d *vsip_corr2d_create_d(vsip_length, vsip_length, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);
vsip_corr2d_f *vsip_corr2d_create_f(vsip_length, vsip_length, vsip_length, vsip_length, vsip_support_region, vsip_length, vsip_alg_hint);

/* (correlation, bias, reference, x, result): Correlates matrices. Along each axis the lags are as
   for vectors. */
void vsip_ccorrelate2d_d(const vsip_ccorr2d_d *, vsip_bias, const vsip_cmview_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_ccorrelate2d_f(const vsip_ccorr2d_f *, vsip_bias, const vsip_cmview_f *, const vsip_cmview_f *, const vsip_cmview_f *);
void vsip_correlate2d_d(const vsip_corr2d_d *, vsip_bias, const vsip_mview_d *, const vsip_mview_d *, const vsip_mview_d *);
void vsip_correlate2d_f(const vsip_corr2d_f *, vsip_bias, const vsip_mview_f *, const vsip_mview_f *, const vsip_mview_f *);

/* (correlation, attributes): Describes a correlation of matrices. */
void vsip_ccorr2d_getattr_d(const vsip_ccorr2d_d *, vsip_corr2d_attr_f *);
void vsip_ccorr2d_getattr_f(const vsip_ccorr2d_f *, vsip_corr2d_attr_f *);
void vsip_corr2d_getattr_d(const vsip_corr2d_d *, vsip_corr2d_attr_f *);
void vsip_corr2d_getattr_f(const vsip_corr2d_f *, vsip_corr2d_attr_f *);

/* (correlation): Destroys a correlation of matrices, and returns 0. */
int vsip_ccorr2d_destroy_d(vsip_ccorr2d_d *);
int vsip_ccorr2d_destroy_f(vsip_ccorr2d_f *);
int vsip_corr2d_destroy_d(vsip_corr2d_d *);
int vsip_corr2d_destroy_f(vsip_corr2d_f *);

/* ---- signal: fir ---- */

/* (kernel, symmetry, length, decimation, state, times, hint): A filter for segments of length
   samples. A symmetric kernel is given by its first half, and the other half is conjugated. With
   VSIP_ALG_NOISE, even a long filter takes the direct sum. */
vsip_cfir_d *vsip_cfir_create_d(const vsip_cvview_d *, vsip_symmetry, vsip_length, vsip_length, vsip_obj_state, vsip_length, vsip_alg_hint);
vsip_cfir_f *vsip_cfir_create_f(const vsip_cvview_f *, vsip_symmetry, vsip_length, vsip_length, vsip_obj_state, vsip_length, vsip_alg_hint);
vsip_fir_d *vsip_fir_create_d(const vsip_vview_d *, vsip_symmetry, vsip_length, vsip_length, vsip_obj_state, vsip_length, vsip_alg_hint);
vsip_fir_f *vsip_fir_create_f(const vsip_vview_f *, vsip_symmetry, vsip_length, vsip_length, vsip_obj_state, vsip_length, vsip_alg_hint);
vsip_rcfir_d *vsip_rcfir_create_d(const vsip_vview_d *, vsip_symmetry, vsip_length, vsip_length, vsip_obj_state, vsip_length, vsip_alg_hint);
vsip_rcfir_f *vsip_rcfir_create_f(const vsip_vview_f *, vsip_symmetry, vsip_length, vsip_length, vsip_obj_state, vsip_length, vsip_alg_hint);

/* (filter, x, y): Filters a segment, and returns the number of outputs. y has length / decimation
   elements, rounded up, and any past that number are left alone. */
int vsip_cfirflt_d(vsip_cfir_d *, const vsip_cvview_d *, const vsip_cvview_d *);
int vsip_cfirflt_f(vsip_cfir_f *, const vsip_cvview_f *, const vsip_cvview_f *);
int vsip_firflt_d(vsip_fir_d *, const vsip_vview_d *, const vsip_vview_d *);
int vsip_firflt_f(vsip_fir_f *, const vsip_vview_f *, const vsip_vview_f *);
int vsip_rcfirflt_d(vsip_rcfir_d *, const vsip_cvview_d *, const vsip_cvview_d *);
int vsip_rcfirflt_f(vsip_rcfir_f *, const vsip_cvview_f *, const vsip_cvview_f *);

/* (filter): Forgets the segments so far. */
void vsip_cfir_reset_d(vsip_cfir_d *);
void vsip_cfir_reset_f(vsip_cfir_f *);
void vsip_fir_reset_d(vsip_fir_d *);
void vsip_fir_reset_f(vsip_fir_f *);
void vsip_rcfir_reset_d(vsip_rcfir_d *);
void vsip_rcfir_reset_f(vsip_rcfir_f *);

/* (filter, attributes): Describes a filter. */
void vsip_cfir_getattr_d(const vsip_cfir_d *, vsip_fir_attr *);
void vsip_cfir_getattr_f(const vsip_cfir_f *, vsip_fir_attr *);
void vsip_fir_getattr_d(const vsip_fir_d *, vsip_fir_attr *);
void vsip_fir_getattr_f(const vsip_fir_f *, vsip_fir_attr *);
void vsip_rcfir_getattr_d(const vsip_rcfir_d *, vsip_fir_attr *);
void vsip_rcfir_getattr_f(const vsip_rcfir_f *, vsip_fir_attr *);

/* (filter): Destroys a filter, and returns 0. */
int vsip_cfir_destroy_d(vsip_cfir_d *);
int vsip_cfir_destroy_f(vsip_cfir_f *);
int vsip_fir_destroy_d(vsip_fir_d *);
int vsip_fir_destroy_f(vsip_fir_f *);
int vsip_rcfir_destroy_d(vsip_rcfir_d *);
int vsip_rcfir_destroy_f(vsip_rcfir_f *);

/* ---- signal: fourier ---- */

/* (length, scale, direction, times, hint): A complex transform of any length. The result is
   multiplied by scale, and by nothing else. */
vsip_fft_d *vsip_ccfftip_create_d(vsip_length, vsip_scalar_d, vsip_fft_dir, vsip_length, vsip_alg_hint);
vsip_fft_f *vsip_ccfftip_create_f(vsip_length, vsip_scalar_f, vsip_fft_dir, vsip_length, vsip_alg_hint);
vsip_fft_d *vsip_ccfftop_create_d(vsip_length, vsip_scalar_d, vsip_fft_dir, vsip_length, vsip_alg_hint);
vsip_fft_f *vsip_ccfftop_create_f(vsip_length, vsip_scalar_f, vsip_fft_dir, vsip_length, vsip_alg_hint);

/* (length, scale, times, hint): A forward transform from an even length of real samples to length /
   2 + 1 bins, or an inverse one back. */
vsip_fft_d *vsip_crfftop_create_d(vsip_length, vsip_scalar_d, vsip_length, vsip_alg_hint);
vsip_fft_f *vsip_crfftop_create_f(vsip_length, vsip_scalar_f, vsip_length, vsip_alg_hint);
vsip_fft_d *vsip_rcfftop_create_d(vsip_length, vsip_scalar_d, vsip_length, vsip_alg_hint);
vsip_fft_f *vsip_rcfftop_create_f(vsip_length, vsip_scalar_f, vsip_length, vsip_alg_hint);

/* (rows, columns, scale, direction, major, times, hint): A complex transform of each row or each
   column. */
vsip_fftm_d *vsip_ccfftmip_create_d(vsip_length, vsip_length, vsip_scalar_d, vsip_fft_dir, vsip_major, vsip_length, vsip_alg_hint);
vsip_fftm_f *vsip_ccfftmip_create_f(vsip_length, vsip_length, vsip_scalar_f, vsip_fft_dir, vsip_major, vsip_length, vsip_alg_hint);
vsip_fftm_d *vsip_ccfftmop_create_d(vsip_length, vsip_length, vsip_scalar_d, vsip_fft_dir, vsip_major, vsip_length, vsip_alg_hint);
vsip_fftm_f *vsip_ccfftmop_create_f(vsip_length, vsip_length, vsip_scalar_f, vsip_fft_dir, vsip_major, vsip_length, vsip_alg_hint);

/* (rows, columns, scale, major, times, hint): A real transform of each row or each column. The
   sizes are those of the real matrix. */
vsip_fftm_d *vsip_crfftmop_create_d(vsip_length, vsip_length, vsip_scalar_d, vsip_major, vsip_length, vsip_alg_hint);
vsip_fftm_f *vsip_crfftmop_create_f(vsip_length, vsip_length, vsip_scalar_f, vsip_major, vsip_length, vsip_alg_hint);
vsip_fftm_d *vsip_rcfftmop_create_d(vsip_length, vsip_length, vsip_scalar_d, vsip_major, vsip_length, vsip_alg_hint);
vsip_fftm_f *vsip_rcfftmop_create_f(vsip_length, vsip_length, vsip_scalar_f, vsip_major, vsip_length, vsip_alg_hint);

/* (rows, columns, scale, direction, times, hint): A complex transform of matrices along both axes.
   */
vsip_fft2d_d *vsip_ccfft2dip_create_d(vsip_length, vsip_length, vsip_scalar_d, vsip_fft_dir, vsip_length, vsip_alg_hint);
vsip_fft2d_f *vsip_ccfft2dip_create_f(vsip_length, vsip_length, vsip_scalar_f, vsip_fft_dir, vsip_length, vsip_alg_hint);
vsip_fft2d_d *vsip_ccfft2dop_create_d(vsip_length, vsip_length, vsip_scalar_d, vsip_fft_dir, vsip_length, vsip_alg_hint);
vsip_fft2d_f *vsip_ccfft2dop_create_f(vsip_length, vsip_length, vsip_scalar_f, vsip_fft_dir, vsip_length, vsip_alg_hint);

/* (rows, columns, scale, times, hint): A real transform of matrices of this size. The size of the
   complex view says which axis is halved. */
vsip_fft2d_d *vsip_crfft2dop_create_d(vsip_length, vsip_length, vsip_scalar_d, vsip_length, vsip_alg_hint);
vsip_fft2d_f *vsip_crfft2dop_create_f(vsip_length, vsip_length, vsip_scalar_f, vsip_length, vsip_alg_hint);
vsip_fft2d_d *vsip_rcfft2dop_create_d(vsip_length, vsip_length, vsip_scalar_d, vsip_length, vsip_alg_hint);
vsip_fft2d_f *vsip_rcfft2dop_create_f(vsip_length, vsip_length, vsip_scalar_f, vsip_length, vsip_alg_hint);

/* (z, y, x, scale, direction, times, hint): A complex transform of tensors along all three axes. */
vsip_fft3d_d *vsip_ccfft3dip_create_d(vsip_length, vsip_length, vsip_length, vsip_scalar_d, vsip_fft_dir, vsip_length, vsip_alg_hint);
vsip_fft3d_f *vsip_ccfft3dip_create_f(vsip_length, vsip_length, vsip_length, vsip_scalar_f, vsip_fft_dir, vsip_length, vsip_alg_hint);
vsip_fft3d_d *vsip_ccfft3dop_create_d(vsip_length, vsip_length, vsip_length, vsip_scalar_d, vsip_fft_dir, vsip_length, vsip_alg_hint);
vsip_fft3d_f *vsip_ccfft3dop_create_f(vsip_length, vsip_length, vsip_length, vsip_scalar_f, vsip_fft_dir, vsip_length, vsip_alg_hint);

/* (z, y, x, scale, times, hint): A real transform of tensors of this size. The size of the complex
   view says which axis is halved. */
vsip_fft3d_d *vsip_crfft3dop_create_d(vsip_length, vsip_length, vsip_length, vsip_scalar_d, vsip_length, vsip_alg_hint);
vsip_fft3d_f *vsip_crfft3dop_create_f(vsip_length, vsip_length, vsip_length, vsip_scalar_f, vsip_length, vsip_alg_hint);
vsip_fft3d_d *vsip_rcfft3dop_create_d(vsip_length, vsip_length, vsip_length, vsip_scalar_d, vsip_length, vsip_alg_hint);
vsip_fft3d_f *vsip_rcfft3dop_create_f(vsip_length, vsip_length, vsip_length, vsip_scalar_f, vsip_length, vsip_alg_hint);

/* (fft): Destroys a transform, and returns 0. */
int vsip_fft_destroy_d(vsip_fft_d *);
int vsip_fft_destroy_f(vsip_fft_f *);

/* (fft, x): Replaces x by its transform. */
void vsip_ccfftip_d(const vsip_fft_d *, const vsip_cvview_d *);
void vsip_ccfftip_f(const vsip_fft_f *, const vsip_cvview_f *);

/* (fft, x, result): Transforms x. */
void vsip_ccfftop_d(const vsip_fft_d *, const vsip_cvview_d *, const vsip_cvview_d *);
void vsip_ccfftop_f(const vsip_fft_f *, const vsip_cvview_f *, const vsip_cvview_f *);

/* (fft, x, result): Transforms bins to real samples. The imaginary parts of the first and the last
   bin are ignored. */
void vsip_crfftop_d(const vsip_fft_d *, const vsip_cvview_d *, const vsip_vview_d *);
void vsip_crfftop_f(const vsip_fft_f *, const vsip_cvview_f *, const vsip_vview_f *);

/* (fft, x, result): Transforms real samples, with any strides. */
void vsip_rcfftop_d(const vsip_fft_d *, const vsip_vview_d *, const vsip_cvview_d *);
void vsip_rcfftop_f(const vsip_fft_f *, const vsip_vview_f *, const vsip_cvview_f *);

/* (fft): Destroys a transform, and returns 0. */
int vsip_fftm_destroy_d(vsip_fftm_d *);
int vsip_fftm_destroy_f(vsip_fftm_f *);

/* (fft, x): Replaces x by its transform. */
void vsip_ccfftmip_d(const vsip_fftm_d *, const vsip_cmview_d *);
void vsip_ccfftmip_f(const vsip_fftm_f *, const vsip_cmview_f *);

/* (fft, x, result): Transforms x. */
void vsip_ccfftmop_d(const vsip_fftm_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_ccfftmop_f(const vsip_fftm_f *, const vsip_cmview_f *, const vsip_cmview_f *);

/* (fft, x, result): Transforms bins to real samples. The imaginary parts of the first and the last
   bin are ignored. */
void vsip_crfftmop_d(const vsip_fftm_d *, const vsip_cmview_d *, const vsip_mview_d *);
void vsip_crfftmop_f(const vsip_fftm_f *, const vsip_cmview_f *, const vsip_mview_f *);

/* (fft, x, result): Transforms real samples, with any strides. */
void vsip_rcfftmop_d(const vsip_fftm_d *, const vsip_mview_d *, const vsip_cmview_d *);
void vsip_rcfftmop_f(const vsip_fftm_f *, const vsip_mview_f *, const vsip_cmview_f *);

/* (fft): Destroys a transform, and returns 0. */
int vsip_fft2d_destroy_d(vsip_fft2d_d *);
int vsip_fft2d_destroy_f(vsip_fft2d_f *);

/* (fft, x): Replaces x by its transform. */
void vsip_ccfft2dip_d(const vsip_fft2d_d *, const vsip_cmview_d *);
void vsip_ccfft2dip_f(const vsip_fft2d_f *, const vsip_cmview_f *);

/* (fft, x, result): Transforms x. */
void vsip_ccfft2dop_d(const vsip_fft2d_d *, const vsip_cmview_d *, const vsip_cmview_d *);
void vsip_ccfft2dop_f(const vsip_fft2d_f *, const vsip_cmview_f *, const vsip_cmview_f *);

/* (fft, x, result): Transforms bins to real samples. The imaginary parts of the first and the last
   bin are ignored. */
void vsip_crfft2dop_d(const vsip_fft2d_d *, const vsip_cmview_d *, const vsip_mview_d *);
void vsip_crfft2dop_f(const vsip_fft2d_f *, const vsip_cmview_f *, const vsip_mview_f *);

/* (fft, x, result): Transforms real samples, with any strides. */
void vsip_rcfft2dop_d(const vsip_fft2d_d *, const vsip_mview_d *, const vsip_cmview_d *);
void vsip_rcfft2dop_f(const vsip_fft2d_f *, const vsip_mview_f *, const vsip_cmview_f *);

/* (fft): Destroys a transform, and returns 0. */
int vsip_fft3d_destroy_d(vsip_fft3d_d *);
int vsip_fft3d_destroy_f(vsip_fft3d_f *);

/* (fft, x): Replaces x by its transform. */
void vsip_ccfft3dip_d(const vsip_fft3d_d *, const vsip_ctview_d *);
void vsip_ccfft3dip_f(const vsip_fft3d_f *, const vsip_ctview_f *);

/* (fft, x, result): Transforms x. */
void vsip_ccfft3dop_d(const vsip_fft3d_d *, const vsip_ctview_d *, const vsip_ctview_d *);
void vsip_ccfft3dop_f(const vsip_fft3d_f *, const vsip_ctview_f *, const vsip_ctview_f *);

/* (fft, x, result): Transforms bins to real samples. The imaginary parts of the first and the last
   bin are ignored. */
void vsip_crfft3dop_d(const vsip_fft3d_d *, const vsip_ctview_d *, const vsip_tview_d *);
void vsip_crfft3dop_f(const vsip_fft3d_f *, const vsip_ctview_f *, const vsip_tview_f *);

/* (fft, x, result): Transforms real samples, with any strides. */
void vsip_rcfft3dop_d(const vsip_fft3d_d *, const vsip_tview_d *, const vsip_ctview_d *);
void vsip_rcfft3dop_f(const vsip_fft3d_f *, const vsip_tview_f *, const vsip_ctview_f *);

/* (window, fft): Makes the transform multiply its input by a copy of window, and returns fft. */
void *vsip_fft_setwindow_d(vsip_vview_d *, vsip_fft_d *);
void *vsip_fft_setwindow_f(vsip_vview_f *, vsip_fft_f *);

/* (window, fft): The same for each line that is transformed. */
void *vsip_fftm_setwindow_d(vsip_vview_d *, vsip_fftm_d *);
void *vsip_fftm_setwindow_f(vsip_vview_f *, vsip_fftm_f *);

/* (fft, attributes): Describes a transform. */
void vsip_fft_getattr_d(const vsip_fft_d *, vsip_fft_attr_d *);
void vsip_fft_getattr_f(const vsip_fft_f *, vsip_fft_attr_f *);

/* (fft, attributes): Describes a transform of matrices. */
void vsip_fftm_getattr_d(const vsip_fftm_d *, vsip_fftm_attr_d *);
void vsip_fftm_getattr_f(const vsip_fftm_f *, vsip_fftm_attr_f *);

/* (fft, attributes): Describes a transform along both axes. A real one is halved along the last
   that is even. */
void vsip_fft2d_getattr_d(const vsip_fft2d_d *, vsip_fft2d_attr_d *);
void vsip_fft2d_getattr_f(const vsip_fft2d_f *, vsip_fft2d_attr_f *);

/* (fft, attributes): The same along three axes. */
void vsip_fft3d_getattr_d(const vsip_fft3d_d *, vsip_fft3d_attr_d *);
void vsip_fft3d_getattr_f(const vsip_fft3d_f *, vsip_fft3d_attr_f *);

/* (x): Rotates each axis in place, so that the element at length / 2 comes first. */
void vsip_cmfreqswap_d(const vsip_cmview_d *);
void vsip_cmfreqswap_f(const vsip_cmview_f *);
void vsip_cvfreqswap_d(const vsip_cvview_d *);
void vsip_cvfreqswap_f(const vsip_cvview_f *);
void vsip_mfreqswap_d(const vsip_mview_d *);
void vsip_mfreqswap_f(const vsip_mview_f *);
void vsip_vfreqswap_d(const vsip_vview_d *);
void vsip_vfreqswap_f(const vsip_vview_f *);

/* ---- signal: histogram ---- */

/* (x, low, high, option, counts): Counts the elements below low in the first bin, those from high
   on in the last, and the rest in the equal bins between. A NaN is not counted. */
void vsip_mhisto_d(const vsip_mview_d *, vsip_scalar_d, vsip_scalar_d, vsip_hist_opt, const vsip_vview_d *);
void vsip_mhisto_f(const vsip_mview_f *, vsip_scalar_f, vsip_scalar_f, vsip_hist_opt, const vsip_vview_f *);
void vsip_vhisto_d(const vsip_vview_d *, vsip_scalar_d, vsip_scalar_d, vsip_hist_opt, const vsip_vview_d *);
void vsip_vhisto_f(const vsip_vview_f *, vsip_scalar_f, vsip_scalar_f, vsip_hist_opt, const vsip_vview_f *);

/* (x, low, high, option, counts): The same for integers, whose bins are found exactly. Counts wrap.
   */
void vsip_mhisto_i(const vsip_mview_i *, vsip_scalar_i, vsip_scalar_i, vsip_hist_opt, const vsip_vview_i *);
void vsip_mhisto_li(const vsip_mview_li *, vsip_scalar_li, vsip_scalar_li, vsip_hist_opt, const vsip_vview_li *);
void vsip_mhisto_si(const vsip_mview_si *, vsip_scalar_si, vsip_scalar_si, vsip_hist_opt, const vsip_vview_si *);
void vsip_vhisto_i(const vsip_vview_i *, vsip_scalar_i, vsip_scalar_i, vsip_hist_opt, const vsip_vview_i *);
void vsip_vhisto_li(const vsip_vview_li *, vsip_scalar_li, vsip_scalar_li, vsip_hist_opt, const vsip_vview_li *);
void vsip_vhisto_si(const vsip_vview_si *, vsip_scalar_si, vsip_scalar_si, vsip_hist_opt, const vsip_vview_si *);

/* ---- signal: iir ---- */

/* (b, a, length, state, times, hint): A filter for segments of length samples. Each row of b has
   b0, b1, b2, and that of a has a1, a2. It computes in double precision, and on the host if a pole
   is outside the unit circle. */
vsip_iir_d *vsip_iir_create_d(const vsip_mview_d *, const vsip_mview_d *, vsip_length, vsip_obj_state, vsip_length, vsip_alg_hint);
vsip_iir_f *vsip_iir_create_f(const vsip_mview_f *, const vsip_mview_f *, vsip_length, vsip_obj_state, vsip_length, vsip_alg_hint);

/* (filter, x, y): Filters a segment. */
void vsip_iirflt_d(vsip_iir_d *, const vsip_vview_d *, const vsip_vview_d *);
void vsip_iirflt_f(vsip_iir_f *, const vsip_vview_f *, const vsip_vview_f *);

/* (filter): Forgets the segments so far. */
void vsip_iir_reset_d(vsip_iir_d *);
void vsip_iir_reset_f(vsip_iir_f *);

/* (filter, attributes): Describes a filter. */
void vsip_iir_getattr_d(const vsip_iir_d *, vsip_iir_attr_f *);
void vsip_iir_getattr_f(const vsip_iir_f *, vsip_iir_attr_f *);

/* (filter): Destroys a filter, and returns 0. */
int vsip_iir_destroy_d(vsip_iir_d *);
int vsip_iir_destroy_f(vsip_iir_f *);

/* ---- signal: windows ---- */

/* (length, hint): A raised cosine that would reach 0 one place beyond each end. */
vsip_vview_d *vsip_vcreate_hanning_d(vsip_length, vsip_memory_hint);
vsip_vview_f *vsip_vcreate_hanning_f(vsip_length, vsip_memory_hint);

/* (length, hint): The symmetric window with cosine terms of 0.42, 0.5 and 0.08. */
vsip_vview_d *vsip_vcreate_blackman_d(vsip_length, vsip_memory_hint);
vsip_vview_f *vsip_vcreate_blackman_f(vsip_length, vsip_memory_hint);

/* (length, beta, hint): Kaiser's window, for a beta of at most 700. */
vsip_vview_d *vsip_vcreate_kaiser_d(vsip_length, vsip_scalar_d, vsip_memory_hint);
vsip_vview_f *vsip_vcreate_kaiser_f(vsip_length, vsip_scalar_f, vsip_memory_hint);

/* (length, ripple, hint): A Dolph-Chebyshev window of at most 65,536 elements, with 1 in the
   middle. Its main lobe is 1 + 10^(ripple / 20) times as high as the others. */
vsip_vview_d *vsip_vcreate_cheby_d(vsip_length, vsip_scalar_d, vsip_memory_hint);
vsip_vview_f *vsip_vcreate_cheby_f(vsip_length, vsip_scalar_f, vsip_memory_hint);

/* ---- support: attributes ---- */

/* (view): The block. */
vsip_cblock_d *vsip_cmgetblock_d(const vsip_cmview_d *);
vsip_cblock_f *vsip_cmgetblock_f(const vsip_cmview_f *);
vsip_cblock_i *vsip_cmgetblock_i(const vsip_cmview_i *);
vsip_cblock_d *vsip_ctgetblock_d(const vsip_ctview_d *);
vsip_cblock_f *vsip_ctgetblock_f(const vsip_ctview_f *);
vsip_cblock_i *vsip_ctgetblock_i(const vsip_ctview_i *);
vsip_cblock_d *vsip_cvgetblock_d(const vsip_cvview_d *);
vsip_cblock_f *vsip_cvgetblock_f(const vsip_cvview_f *);
vsip_cblock_i *vsip_cvgetblock_i(const vsip_cvview_i *);
vsip_block_bl *vsip_mgetblock_bl(const vsip_mview_bl *);
vsip_block_d *vsip_mgetblock_d(const vsip_mview_d *);
vsip_block_f *vsip_mgetblock_f(const vsip_mview_f *);
vsip_block_i *vsip_mgetblock_i(const vsip_mview_i *);
vsip_block_li *vsip_mgetblock_li(const vsip_mview_li *);
vsip_block_si *vsip_mgetblock_si(const vsip_mview_si *);
vsip_block_uc *vsip_mgetblock_uc(const vsip_mview_uc *);
vsip_block_bl *vsip_tgetblock_bl(const vsip_tview_bl *);
vsip_block_d *vsip_tgetblock_d(const vsip_tview_d *);
vsip_block_f *vsip_tgetblock_f(const vsip_tview_f *);
vsip_block_i *vsip_tgetblock_i(const vsip_tview_i *);
vsip_block_li *vsip_tgetblock_li(const vsip_tview_li *);
vsip_block_si *vsip_tgetblock_si(const vsip_tview_si *);
vsip_block_uc *vsip_tgetblock_uc(const vsip_tview_uc *);
vsip_block_bl *vsip_vgetblock_bl(const vsip_vview_bl *);
vsip_block_d *vsip_vgetblock_d(const vsip_vview_d *);
vsip_block_f *vsip_vgetblock_f(const vsip_vview_f *);
vsip_block_i *vsip_vgetblock_i(const vsip_vview_i *);
vsip_block_li *vsip_vgetblock_li(const vsip_vview_li *);
vsip_block_mi *vsip_vgetblock_mi(const vsip_vview_mi *);
vsip_block_si *vsip_vgetblock_si(const vsip_vview_si *);
vsip_block_ti *vsip_vgetblock_ti(const vsip_vview_ti *);
vsip_block_uc *vsip_vgetblock_uc(const vsip_vview_uc *);
vsip_block_vi *vsip_vgetblock_vi(const vsip_vview_vi *);

/* (view): The place of the first element in the block. */
vsip_offset vsip_cmgetoffset_d(const vsip_cmview_d *);
vsip_offset vsip_cmgetoffset_f(const vsip_cmview_f *);
vsip_offset vsip_cmgetoffset_i(const vsip_cmview_i *);
vsip_offset vsip_ctgetoffset_d(const vsip_ctview_d *);
vsip_offset vsip_ctgetoffset_f(const vsip_ctview_f *);
vsip_offset vsip_ctgetoffset_i(const vsip_ctview_i *);
vsip_offset vsip_cvgetoffset_d(const vsip_cvview_d *);
vsip_offset vsip_cvgetoffset_f(const vsip_cvview_f *);
vsip_offset vsip_cvgetoffset_i(const vsip_cvview_i *);
vsip_offset vsip_mgetoffset_bl(const vsip_mview_bl *);
vsip_offset vsip_mgetoffset_d(const vsip_mview_d *);
vsip_offset vsip_mgetoffset_f(const vsip_mview_f *);
vsip_offset vsip_mgetoffset_i(const vsip_mview_i *);
vsip_offset vsip_mgetoffset_li(const vsip_mview_li *);
vsip_offset vsip_mgetoffset_si(const vsip_mview_si *);
vsip_offset vsip_mgetoffset_uc(const vsip_mview_uc *);
vsip_offset vsip_tgetoffset_bl(const vsip_tview_bl *);
vsip_offset vsip_tgetoffset_d(const vsip_tview_d *);
vsip_offset vsip_tgetoffset_f(const vsip_tview_f *);
vsip_offset vsip_tgetoffset_i(const vsip_tview_i *);
vsip_offset vsip_tgetoffset_li(const vsip_tview_li *);
vsip_offset vsip_tgetoffset_si(const vsip_tview_si *);
vsip_offset vsip_tgetoffset_uc(const vsip_tview_uc *);
vsip_offset vsip_vgetoffset_bl(const vsip_vview_bl *);
vsip_offset vsip_vgetoffset_d(const vsip_vview_d *);
vsip_offset vsip_vgetoffset_f(const vsip_vview_f *);
vsip_offset vsip_vgetoffset_i(const vsip_vview_i *);
vsip_offset vsip_vgetoffset_li(const vsip_vview_li *);
vsip_offset vsip_vgetoffset_mi(const vsip_vview_mi *);
vsip_offset vsip_vgetoffset_si(const vsip_vview_si *);
vsip_offset vsip_vgetoffset_ti(const vsip_vview_ti *);
vsip_offset vsip_vgetoffset_uc(const vsip_vview_uc *);
vsip_offset vsip_vgetoffset_vi(const vsip_vview_vi *);

/* (view): The step along one axis. */
vsip_stride vsip_cmgetcolstride_d(const vsip_cmview_d *);
vsip_stride vsip_cmgetcolstride_f(const vsip_cmview_f *);
vsip_stride vsip_cmgetcolstride_i(const vsip_cmview_i *);
vsip_stride vsip_cmgetrowstride_d(const vsip_cmview_d *);
vsip_stride vsip_cmgetrowstride_f(const vsip_cmview_f *);
vsip_stride vsip_cmgetrowstride_i(const vsip_cmview_i *);
vsip_stride vsip_ctgetxstride_d(const vsip_ctview_d *);
vsip_stride vsip_ctgetxstride_f(const vsip_ctview_f *);
vsip_stride vsip_ctgetxstride_i(const vsip_ctview_i *);
vsip_stride vsip_ctgetystride_d(const vsip_ctview_d *);
vsip_stride vsip_ctgetystride_f(const vsip_ctview_f *);
vsip_stride vsip_ctgetystride_i(const vsip_ctview_i *);
vsip_stride vsip_ctgetzstride_d(const vsip_ctview_d *);
vsip_stride vsip_ctgetzstride_f(const vsip_ctview_f *);
vsip_stride vsip_ctgetzstride_i(const vsip_ctview_i *);
vsip_stride vsip_cvgetstride_d(const vsip_cvview_d *);
vsip_stride vsip_cvgetstride_f(const vsip_cvview_f *);
vsip_stride vsip_cvgetstride_i(const vsip_cvview_i *);
vsip_stride vsip_mgetcolstride_bl(const vsip_mview_bl *);
vsip_stride vsip_mgetcolstride_d(const vsip_mview_d *);
vsip_stride vsip_mgetcolstride_f(const vsip_mview_f *);
vsip_stride vsip_mgetcolstride_i(const vsip_mview_i *);
vsip_stride vsip_mgetcolstride_li(const vsip_mview_li *);
vsip_stride vsip_mgetcolstride_si(const vsip_mview_si *);
vsip_stride vsip_mgetcolstride_uc(const vsip_mview_uc *);
vsip_stride vsip_mgetrowstride_bl(const vsip_mview_bl *);
vsip_stride vsip_mgetrowstride_d(const vsip_mview_d *);
vsip_stride vsip_mgetrowstride_f(const vsip_mview_f *);
vsip_stride vsip_mgetrowstride_i(const vsip_mview_i *);
vsip_stride vsip_mgetrowstride_li(const vsip_mview_li *);
vsip_stride vsip_mgetrowstride_si(const vsip_mview_si *);
vsip_stride vsip_mgetrowstride_uc(const vsip_mview_uc *);
vsip_stride vsip_tgetxstride_bl(const vsip_tview_bl *);
vsip_stride vsip_tgetxstride_d(const vsip_tview_d *);
vsip_stride vsip_tgetxstride_f(const vsip_tview_f *);
vsip_stride vsip_tgetxstride_i(const vsip_tview_i *);
vsip_stride vsip_tgetxstride_li(const vsip_tview_li *);
vsip_stride vsip_tgetxstride_si(const vsip_tview_si *);
vsip_stride vsip_tgetxstride_uc(const vsip_tview_uc *);
vsip_stride vsip_tgetystride_bl(const vsip_tview_bl *);
vsip_stride vsip_tgetystride_d(const vsip_tview_d *);
vsip_stride vsip_tgetystride_f(const vsip_tview_f *);
vsip_stride vsip_tgetystride_i(const vsip_tview_i *);
vsip_stride vsip_tgetystride_li(const vsip_tview_li *);
vsip_stride vsip_tgetystride_si(const vsip_tview_si *);
vsip_stride vsip_tgetystride_uc(const vsip_tview_uc *);
vsip_stride vsip_tgetzstride_bl(const vsip_tview_bl *);
vsip_stride vsip_tgetzstride_d(const vsip_tview_d *);
vsip_stride vsip_tgetzstride_f(const vsip_tview_f *);
vsip_stride vsip_tgetzstride_i(const vsip_tview_i *);
vsip_stride vsip_tgetzstride_li(const vsip_tview_li *);
vsip_stride vsip_tgetzstride_si(const vsip_tview_si *);
vsip_stride vsip_tgetzstride_uc(const vsip_tview_uc *);
vsip_stride vsip_vgetstride_bl(const vsip_vview_bl *);
vsip_stride vsip_vgetstride_d(const vsip_vview_d *);
vsip_stride vsip_vgetstride_f(const vsip_vview_f *);
vsip_stride vsip_vgetstride_i(const vsip_vview_i *);
vsip_stride vsip_vgetstride_li(const vsip_vview_li *);
vsip_stride vsip_vgetstride_mi(const vsip_vview_mi *);
vsip_stride vsip_vgetstride_si(const vsip_vview_si *);
vsip_stride vsip_vgetstride_ti(const vsip_vview_ti *);
vsip_stride vsip_vgetstride_uc(const vsip_vview_uc *);
vsip_stride vsip_vgetstride_vi(const vsip_vview_vi *);

/* (view): The number of elements along one axis. */
vsip_length vsip_cmgetcollength_d(const vsip_cmview_d *);
vsip_length vsip_cmgetcollength_f(const vsip_cmview_f *);
vsip_length vsip_cmgetcollength_i(const vsip_cmview_i *);
vsip_length vsip_cmgetrowlength_d(const vsip_cmview_d *);
vsip_length vsip_cmgetrowlength_f(const vsip_cmview_f *);
vsip_length vsip_cmgetrowlength_i(const vsip_cmview_i *);
vsip_length vsip_ctgetxlength_d(const vsip_ctview_d *);
vsip_length vsip_ctgetxlength_f(const vsip_ctview_f *);
vsip_length vsip_ctgetxlength_i(const vsip_ctview_i *);
vsip_length vsip_ctgetylength_d(const vsip_ctview_d *);
vsip_length vsip_ctgetylength_f(const vsip_ctview_f *);
vsip_length vsip_ctgetylength_i(const vsip_ctview_i *);
vsip_length vsip_ctgetzlength_d(const vsip_ctview_d *);
vsip_length vsip_ctgetzlength_f(const vsip_ctview_f *);
vsip_length vsip_ctgetzlength_i(const vsip_ctview_i *);
vsip_length vsip_cvgetlength_d(const vsip_cvview_d *);
vsip_length vsip_cvgetlength_f(const vsip_cvview_f *);
vsip_length vsip_cvgetlength_i(const vsip_cvview_i *);
vsip_length vsip_mgetcollength_bl(const vsip_mview_bl *);
vsip_length vsip_mgetcollength_d(const vsip_mview_d *);
vsip_length vsip_mgetcollength_f(const vsip_mview_f *);
vsip_length vsip_mgetcollength_i(const vsip_mview_i *);
vsip_length vsip_mgetcollength_li(const vsip_mview_li *);
vsip_length vsip_mgetcollength_si(const vsip_mview_si *);
vsip_length vsip_mgetcollength_uc(const vsip_mview_uc *);
vsip_length vsip_mgetrowlength_bl(const vsip_mview_bl *);
vsip_length vsip_mgetrowlength_d(const vsip_mview_d *);
vsip_length vsip_mgetrowlength_f(const vsip_mview_f *);
vsip_length vsip_mgetrowlength_i(const vsip_mview_i *);
vsip_length vsip_mgetrowlength_li(const vsip_mview_li *);
vsip_length vsip_mgetrowlength_si(const vsip_mview_si *);
vsip_length vsip_mgetrowlength_uc(const vsip_mview_uc *);
vsip_length vsip_tgetxlength_bl(const vsip_tview_bl *);
vsip_length vsip_tgetxlength_d(const vsip_tview_d *);
vsip_length vsip_tgetxlength_f(const vsip_tview_f *);
vsip_length vsip_tgetxlength_i(const vsip_tview_i *);
vsip_length vsip_tgetxlength_li(const vsip_tview_li *);
vsip_length vsip_tgetxlength_si(const vsip_tview_si *);
vsip_length vsip_tgetxlength_uc(const vsip_tview_uc *);
vsip_length vsip_tgetylength_bl(const vsip_tview_bl *);
vsip_length vsip_tgetylength_d(const vsip_tview_d *);
vsip_length vsip_tgetylength_f(const vsip_tview_f *);
vsip_length vsip_tgetylength_i(const vsip_tview_i *);
vsip_length vsip_tgetylength_li(const vsip_tview_li *);
vsip_length vsip_tgetylength_si(const vsip_tview_si *);
vsip_length vsip_tgetylength_uc(const vsip_tview_uc *);
vsip_length vsip_tgetzlength_bl(const vsip_tview_bl *);
vsip_length vsip_tgetzlength_d(const vsip_tview_d *);
vsip_length vsip_tgetzlength_f(const vsip_tview_f *);
vsip_length vsip_tgetzlength_i(const vsip_tview_i *);
vsip_length vsip_tgetzlength_li(const vsip_tview_li *);
vsip_length vsip_tgetzlength_si(const vsip_tview_si *);
vsip_length vsip_tgetzlength_uc(const vsip_tview_uc *);
vsip_length vsip_vgetlength_bl(const vsip_vview_bl *);
vsip_length vsip_vgetlength_d(const vsip_vview_d *);
vsip_length vsip_vgetlength_f(const vsip_vview_f *);
vsip_length vsip_vgetlength_i(const vsip_vview_i *);
vsip_length vsip_vgetlength_li(const vsip_vview_li *);
vsip_length vsip_vgetlength_mi(const vsip_vview_mi *);
vsip_length vsip_vgetlength_si(const vsip_vview_si *);
vsip_length vsip_vgetlength_ti(const vsip_vview_ti *);
vsip_length vsip_vgetlength_uc(const vsip_vview_uc *);
vsip_length vsip_vgetlength_vi(const vsip_vview_vi *);

/* (view, offset): Moves the view, and returns it. */
vsip_cmview_d *vsip_cmputoffset_d(const vsip_cmview_d *, vsip_offset);
vsip_cmview_f *vsip_cmputoffset_f(const vsip_cmview_f *, vsip_offset);
vsip_cmview_i *vsip_cmputoffset_i(const vsip_cmview_i *, vsip_offset);
vsip_ctview_d *vsip_ctputoffset_d(const vsip_ctview_d *, vsip_offset);
vsip_ctview_f *vsip_ctputoffset_f(const vsip_ctview_f *, vsip_offset);
vsip_ctview_i *vsip_ctputoffset_i(const vsip_ctview_i *, vsip_offset);
vsip_cvview_d *vsip_cvputoffset_d(const vsip_cvview_d *, vsip_offset);
vsip_cvview_f *vsip_cvputoffset_f(const vsip_cvview_f *, vsip_offset);
vsip_cvview_i *vsip_cvputoffset_i(const vsip_cvview_i *, vsip_offset);
vsip_mview_bl *vsip_mputoffset_bl(const vsip_mview_bl *, vsip_offset);
vsip_mview_d *vsip_mputoffset_d(const vsip_mview_d *, vsip_offset);
vsip_mview_f *vsip_mputoffset_f(const vsip_mview_f *, vsip_offset);
vsip_mview_i *vsip_mputoffset_i(const vsip_mview_i *, vsip_offset);
vsip_mview_li *vsip_mputoffset_li(const vsip_mview_li *, vsip_offset);
vsip_mview_si *vsip_mputoffset_si(const vsip_mview_si *, vsip_offset);
vsip_mview_uc *vsip_mputoffset_uc(const vsip_mview_uc *, vsip_offset);
vsip_tview_bl *vsip_tputoffset_bl(const vsip_tview_bl *, vsip_offset);
vsip_tview_d *vsip_tputoffset_d(const vsip_tview_d *, vsip_offset);
vsip_tview_f *vsip_tputoffset_f(const vsip_tview_f *, vsip_offset);
vsip_tview_i *vsip_tputoffset_i(const vsip_tview_i *, vsip_offset);
vsip_tview_li *vsip_tputoffset_li(const vsip_tview_li *, vsip_offset);
vsip_tview_si *vsip_tputoffset_si(const vsip_tview_si *, vsip_offset);
vsip_tview_uc *vsip_tputoffset_uc(const vsip_tview_uc *, vsip_offset);
vsip_vview_bl *vsip_vputoffset_bl(const vsip_vview_bl *, vsip_offset);
vsip_vview_d *vsip_vputoffset_d(const vsip_vview_d *, vsip_offset);
vsip_vview_f *vsip_vputoffset_f(const vsip_vview_f *, vsip_offset);
vsip_vview_i *vsip_vputoffset_i(const vsip_vview_i *, vsip_offset);
vsip_vview_li *vsip_vputoffset_li(const vsip_vview_li *, vsip_offset);
vsip_vview_mi *vsip_vputoffset_mi(const vsip_vview_mi *, vsip_offset);
vsip_vview_si *vsip_vputoffset_si(const vsip_vview_si *, vsip_offset);
vsip_vview_ti *vsip_vputoffset_ti(const vsip_vview_ti *, vsip_offset);
vsip_vview_uc *vsip_vputoffset_uc(const vsip_vview_uc *, vsip_offset);
vsip_vview_vi *vsip_vputoffset_vi(const vsip_vview_vi *, vsip_offset);

/* (view, stride): Changes the step along one axis, and returns the view. */
vsip_cmview_d *vsip_cmputcolstride_d(const vsip_cmview_d *, vsip_stride);
vsip_cmview_f *vsip_cmputcolstride_f(const vsip_cmview_f *, vsip_stride);
vsip_cmview_i *vsip_cmputcolstride_i(const vsip_cmview_i *, vsip_stride);
vsip_cmview_d *vsip_cmputrowstride_d(const vsip_cmview_d *, vsip_stride);
vsip_cmview_f *vsip_cmputrowstride_f(const vsip_cmview_f *, vsip_stride);
vsip_cmview_i *vsip_cmputrowstride_i(const vsip_cmview_i *, vsip_stride);
vsip_ctview_d *vsip_ctputxstride_d(const vsip_ctview_d *, vsip_stride);
vsip_ctview_f *vsip_ctputxstride_f(const vsip_ctview_f *, vsip_stride);
vsip_ctview_i *vsip_ctputxstride_i(const vsip_ctview_i *, vsip_stride);
vsip_ctview_d *vsip_ctputystride_d(const vsip_ctview_d *, vsip_stride);
vsip_ctview_f *vsip_ctputystride_f(const vsip_ctview_f *, vsip_stride);
vsip_ctview_i *vsip_ctputystride_i(const vsip_ctview_i *, vsip_stride);
vsip_ctview_d *vsip_ctputzstride_d(const vsip_ctview_d *, vsip_stride);
vsip_ctview_f *vsip_ctputzstride_f(const vsip_ctview_f *, vsip_stride);
vsip_ctview_i *vsip_ctputzstride_i(const vsip_ctview_i *, vsip_stride);
vsip_cvview_d *vsip_cvputstride_d(const vsip_cvview_d *, vsip_stride);
vsip_cvview_f *vsip_cvputstride_f(const vsip_cvview_f *, vsip_stride);
vsip_cvview_i *vsip_cvputstride_i(const vsip_cvview_i *, vsip_stride);
vsip_mview_bl *vsip_mputcolstride_bl(const vsip_mview_bl *, vsip_stride);
vsip_mview_d *vsip_mputcolstride_d(const vsip_mview_d *, vsip_stride);
vsip_mview_f *vsip_mputcolstride_f(const vsip_mview_f *, vsip_stride);
vsip_mview_i *vsip_mputcolstride_i(const vsip_mview_i *, vsip_stride);
vsip_mview_li *vsip_mputcolstride_li(const vsip_mview_li *, vsip_stride);
vsip_mview_si *vsip_mputcolstride_si(const vsip_mview_si *, vsip_stride);
vsip_mview_uc *vsip_mputcolstride_uc(const vsip_mview_uc *, vsip_stride);
vsip_mview_bl *vsip_mputrowstride_bl(const vsip_mview_bl *, vsip_stride);
vsip_mview_d *vsip_mputrowstride_d(const vsip_mview_d *, vsip_stride);
vsip_mview_f *vsip_mputrowstride_f(const vsip_mview_f *, vsip_stride);
vsip_mview_i *vsip_mputrowstride_i(const vsip_mview_i *, vsip_stride);
vsip_mview_li *vsip_mputrowstride_li(const vsip_mview_li *, vsip_stride);
vsip_mview_si *vsip_mputrowstride_si(const vsip_mview_si *, vsip_stride);
vsip_mview_uc *vsip_mputrowstride_uc(const vsip_mview_uc *, vsip_stride);
vsip_tview_bl *vsip_tputxstride_bl(const vsip_tview_bl *, vsip_stride);
vsip_tview_d *vsip_tputxstride_d(const vsip_tview_d *, vsip_stride);
vsip_tview_f *vsip_tputxstride_f(const vsip_tview_f *, vsip_stride);
vsip_tview_i *vsip_tputxstride_i(const vsip_tview_i *, vsip_stride);
vsip_tview_li *vsip_tputxstride_li(const vsip_tview_li *, vsip_stride);
vsip_tview_si *vsip_tputxstride_si(const vsip_tview_si *, vsip_stride);
vsip_tview_uc *vsip_tputxstride_uc(const vsip_tview_uc *, vsip_stride);
vsip_tview_bl *vsip_tputystride_bl(const vsip_tview_bl *, vsip_stride);
vsip_tview_d *vsip_tputystride_d(const vsip_tview_d *, vsip_stride);
vsip_tview_f *vsip_tputystride_f(const vsip_tview_f *, vsip_stride);
vsip_tview_i *vsip_tputystride_i(const vsip_tview_i *, vsip_stride);
vsip_tview_li *vsip_tputystride_li(const vsip_tview_li *, vsip_stride);
vsip_tview_si *vsip_tputystride_si(const vsip_tview_si *, vsip_stride);
vsip_tview_uc *vsip_tputystride_uc(const vsip_tview_uc *, vsip_stride);
vsip_tview_bl *vsip_tputzstride_bl(const vsip_tview_bl *, vsip_stride);
vsip_tview_d *vsip_tputzstride_d(const vsip_tview_d *, vsip_stride);
vsip_tview_f *vsip_tputzstride_f(const vsip_tview_f *, vsip_stride);
vsip_tview_i *vsip_tputzstride_i(const vsip_tview_i *, vsip_stride);
vsip_tview_li *vsip_tputzstride_li(const vsip_tview_li *, vsip_stride);
vsip_tview_si *vsip_tputzstride_si(const vsip_tview_si *, vsip_stride);
vsip_tview_uc *vsip_tputzstride_uc(const vsip_tview_uc *, vsip_stride);
vsip_vview_bl *vsip_vputstride_bl(const vsip_vview_bl *, vsip_stride);
vsip_vview_d *vsip_vputstride_d(const vsip_vview_d *, vsip_stride);
vsip_vview_f *vsip_vputstride_f(const vsip_vview_f *, vsip_stride);
vsip_vview_i *vsip_vputstride_i(const vsip_vview_i *, vsip_stride);
vsip_vview_li *vsip_vputstride_li(const vsip_vview_li *, vsip_stride);
vsip_vview_mi *vsip_vputstride_mi(const vsip_vview_mi *, vsip_stride);
vsip_vview_si *vsip_vputstride_si(const vsip_vview_si *, vsip_stride);
vsip_vview_ti *vsip_vputstride_ti(const vsip_vview_ti *, vsip_stride);
vsip_vview_uc *vsip_vputstride_uc(const vsip_vview_uc *, vsip_stride);
vsip_vview_vi *vsip_vputstride_vi(const vsip_vview_vi *, vsip_stride);

/* (view, length): Changes the number of elements along one axis, and returns the view. */
vsip_cmview_d *vsip_cmputcollength_d(const vsip_cmview_d *, vsip_length);
vsip_cmview_f *vsip_cmputcollength_f(const vsip_cmview_f *, vsip_length);
vsip_cmview_i *vsip_cmputcollength_i(const vsip_cmview_i *, vsip_length);
vsip_cmview_d *vsip_cmputrowlength_d(const vsip_cmview_d *, vsip_length);
vsip_cmview_f *vsip_cmputrowlength_f(const vsip_cmview_f *, vsip_length);
vsip_cmview_i *vsip_cmputrowlength_i(const vsip_cmview_i *, vsip_length);
vsip_ctview_d *vsip_ctputxlength_d(const vsip_ctview_d *, vsip_length);
vsip_ctview_f *vsip_ctputxlength_f(const vsip_ctview_f *, vsip_length);
vsip_ctview_i *vsip_ctputxlength_i(const vsip_ctview_i *, vsip_length);
vsip_ctview_d *vsip_ctputylength_d(const vsip_ctview_d *, vsip_length);
vsip_ctview_f *vsip_ctputylength_f(const vsip_ctview_f *, vsip_length);
vsip_ctview_i *vsip_ctputylength_i(const vsip_ctview_i *, vsip_length);
vsip_ctview_d *vsip_ctputzlength_d(const vsip_ctview_d *, vsip_length);
vsip_ctview_f *vsip_ctputzlength_f(const vsip_ctview_f *, vsip_length);
vsip_ctview_i *vsip_ctputzlength_i(const vsip_ctview_i *, vsip_length);
vsip_cvview_d *vsip_cvputlength_d(const vsip_cvview_d *, vsip_length);
vsip_cvview_f *vsip_cvputlength_f(const vsip_cvview_f *, vsip_length);
vsip_cvview_i *vsip_cvputlength_i(const vsip_cvview_i *, vsip_length);
vsip_mview_bl *vsip_mputcollength_bl(const vsip_mview_bl *, vsip_length);
vsip_mview_d *vsip_mputcollength_d(const vsip_mview_d *, vsip_length);
vsip_mview_f *vsip_mputcollength_f(const vsip_mview_f *, vsip_length);
vsip_mview_i *vsip_mputcollength_i(const vsip_mview_i *, vsip_length);
vsip_mview_li *vsip_mputcollength_li(const vsip_mview_li *, vsip_length);
vsip_mview_si *vsip_mputcollength_si(const vsip_mview_si *, vsip_length);
vsip_mview_uc *vsip_mputcollength_uc(const vsip_mview_uc *, vsip_length);
vsip_mview_bl *vsip_mputrowlength_bl(const vsip_mview_bl *, vsip_length);
vsip_mview_d *vsip_mputrowlength_d(const vsip_mview_d *, vsip_length);
vsip_mview_f *vsip_mputrowlength_f(const vsip_mview_f *, vsip_length);
vsip_mview_i *vsip_mputrowlength_i(const vsip_mview_i *, vsip_length);
vsip_mview_li *vsip_mputrowlength_li(const vsip_mview_li *, vsip_length);
vsip_mview_si *vsip_mputrowlength_si(const vsip_mview_si *, vsip_length);
vsip_mview_uc *vsip_mputrowlength_uc(const vsip_mview_uc *, vsip_length);
vsip_tview_bl *vsip_tputxlength_bl(const vsip_tview_bl *, vsip_length);
vsip_tview_d *vsip_tputxlength_d(const vsip_tview_d *, vsip_length);
vsip_tview_f *vsip_tputxlength_f(const vsip_tview_f *, vsip_length);
vsip_tview_i *vsip_tputxlength_i(const vsip_tview_i *, vsip_length);
vsip_tview_li *vsip_tputxlength_li(const vsip_tview_li *, vsip_length);
vsip_tview_si *vsip_tputxlength_si(const vsip_tview_si *, vsip_length);
vsip_tview_uc *vsip_tputxlength_uc(const vsip_tview_uc *, vsip_length);
vsip_tview_bl *vsip_tputylength_bl(const vsip_tview_bl *, vsip_length);
vsip_tview_d *vsip_tputylength_d(const vsip_tview_d *, vsip_length);
vsip_tview_f *vsip_tputylength_f(const vsip_tview_f *, vsip_length);
vsip_tview_i *vsip_tputylength_i(const vsip_tview_i *, vsip_length);
vsip_tview_li *vsip_tputylength_li(const vsip_tview_li *, vsip_length);
vsip_tview_si *vsip_tputylength_si(const vsip_tview_si *, vsip_length);
vsip_tview_uc *vsip_tputylength_uc(const vsip_tview_uc *, vsip_length);
vsip_tview_bl *vsip_tputzlength_bl(const vsip_tview_bl *, vsip_length);
vsip_tview_d *vsip_tputzlength_d(const vsip_tview_d *, vsip_length);
vsip_tview_f *vsip_tputzlength_f(const vsip_tview_f *, vsip_length);
vsip_tview_i *vsip_tputzlength_i(const vsip_tview_i *, vsip_length);
vsip_tview_li *vsip_tputzlength_li(const vsip_tview_li *, vsip_length);
vsip_tview_si *vsip_tputzlength_si(const vsip_tview_si *, vsip_length);
vsip_tview_uc *vsip_tputzlength_uc(const vsip_tview_uc *, vsip_length);
vsip_vview_bl *vsip_vputlength_bl(const vsip_vview_bl *, vsip_length);
vsip_vview_d *vsip_vputlength_d(const vsip_vview_d *, vsip_length);
vsip_vview_f *vsip_vputlength_f(const vsip_vview_f *, vsip_length);
vsip_vview_i *vsip_vputlength_i(const vsip_vview_i *, vsip_length);
vsip_vview_li *vsip_vputlength_li(const vsip_vview_li *, vsip_length);
vsip_vview_mi *vsip_vputlength_mi(const vsip_vview_mi *, vsip_length);
vsip_vview_si *vsip_vputlength_si(const vsip_vview_si *, vsip_length);
vsip_vview_ti *vsip_vputlength_ti(const vsip_vview_ti *, vsip_length);
vsip_vview_uc *vsip_vputlength_uc(const vsip_vview_uc *, vsip_length);
vsip_vview_vi *vsip_vputlength_vi(const vsip_vview_vi *, vsip_length);

/* (view, attributes): The layout and the block. */
void vsip_cmgetattrib_d(const vsip_cmview_d *, vsip_cmattr_d *);
void vsip_cmgetattrib_f(const vsip_cmview_f *, vsip_cmattr_f *);
void vsip_cmgetattrib_i(const vsip_cmview_i *, vsip_cmattr_i *);
void vsip_ctgetattrib_d(const vsip_ctview_d *, vsip_ctattr_d *);
void vsip_ctgetattrib_f(const vsip_ctview_f *, vsip_ctattr_f *);
void vsip_ctgetattrib_i(const vsip_ctview_i *, vsip_ctattr_i *);
void vsip_cvgetattrib_d(const vsip_cvview_d *, vsip_cvattr_d *);
void vsip_cvgetattrib_f(const vsip_cvview_f *, vsip_cvattr_f *);
void vsip_cvgetattrib_i(const vsip_cvview_i *, vsip_cvattr_i *);
void vsip_mgetattrib_bl(const vsip_mview_bl *, vsip_mattr_bl *);
void vsip_mgetattrib_d(const vsip_mview_d *, vsip_mattr_d *);
void vsip_mgetattrib_f(const vsip_mview_f *, vsip_mattr_f *);
void vsip_mgetattrib_i(const vsip_mview_i *, vsip_mattr_i *);
void vsip_mgetattrib_li(const vsip_mview_li *, vsip_mattr_li *);
void vsip_mgetattrib_si(const vsip_mview_si *, vsip_mattr_si *);
void vsip_mgetattrib_uc(const vsip_mview_uc *, vsip_mattr_uc *);
void vsip_tgetattrib_bl(const vsip_tview_bl *, vsip_tattr_bl *);
void vsip_tgetattrib_d(const vsip_tview_d *, vsip_tattr_d *);
void vsip_tgetattrib_f(const vsip_tview_f *, vsip_tattr_f *);
void vsip_tgetattrib_i(const vsip_tview_i *, vsip_tattr_i *);
void vsip_tgetattrib_li(const vsip_tview_li *, vsip_tattr_li *);
void vsip_tgetattrib_si(const vsip_tview_si *, vsip_tattr_si *);
void vsip_tgetattrib_uc(const vsip_tview_uc *, vsip_tattr_uc *);
void vsip_vgetattrib_bl(const vsip_vview_bl *, vsip_vattr_bl *);
void vsip_vgetattrib_d(const vsip_vview_d *, vsip_vattr_d *);
void vsip_vgetattrib_f(const vsip_vview_f *, vsip_vattr_f *);
void vsip_vgetattrib_i(const vsip_vview_i *, vsip_vattr_i *);
void vsip_vgetattrib_li(const vsip_vview_li *, vsip_vattr_li *);
void vsip_vgetattrib_mi(const vsip_vview_mi *, vsip_vattr_mi *);
void vsip_vgetattrib_si(const vsip_vview_si *, vsip_vattr_si *);
void vsip_vgetattrib_ti(const vsip_vview_ti *, vsip_vattr_ti *);
void vsip_vgetattrib_uc(const vsip_vview_uc *, vsip_vattr_uc *);
void vsip_vgetattrib_vi(const vsip_vview_vi *, vsip_vattr_vi *);

/* (view, attributes): Changes the layout, but not the block, and returns the view. */
vsip_cvview_d *vsip_cvputattrib_d(vsip_cvview_d *, const vsip_cvattr_d *);
vsip_cvview_f *vsip_cvputattrib_f(vsip_cvview_f *, const vsip_cvattr_f *);
vsip_cvview_i *vsip_cvputattrib_i(vsip_cvview_i *, const vsip_cvattr_i *);
vsip_vview_bl *vsip_vputattrib_bl(vsip_vview_bl *, const vsip_vattr_bl *);
vsip_vview_d *vsip_vputattrib_d(vsip_vview_d *, const vsip_vattr_d *);
vsip_vview_f *vsip_vputattrib_f(vsip_vview_f *, const vsip_vattr_f *);
vsip_vview_i *vsip_vputattrib_i(vsip_vview_i *, const vsip_vattr_i *);
vsip_vview_li *vsip_vputattrib_li(vsip_vview_li *, const vsip_vattr_li *);
vsip_vview_mi *vsip_vputattrib_mi(vsip_vview_mi *, const vsip_vattr_mi *);
vsip_vview_si *vsip_vputattrib_si(vsip_vview_si *, const vsip_vattr_si *);
vsip_vview_ti *vsip_vputattrib_ti(vsip_vview_ti *, const vsip_vattr_ti *);
vsip_vview_uc *vsip_vputattrib_uc(vsip_vview_uc *, const vsip_vattr_uc *);
vsip_vview_vi *vsip_vputattrib_vi(vsip_vview_vi *, const vsip_vattr_vi *);

/* (view, attributes): Changes the layout, but not the block, and returns the view. */
vsip_cmview_d *vsip_cmputattrib_d(vsip_cmview_d *, const vsip_cmattr_d *);
vsip_cmview_f *vsip_cmputattrib_f(vsip_cmview_f *, const vsip_cmattr_f *);
vsip_cmview_i *vsip_cmputattrib_i(vsip_cmview_i *, const vsip_cmattr_i *);
vsip_mview_bl *vsip_mputattrib_bl(vsip_mview_bl *, const vsip_mattr_bl *);
vsip_mview_d *vsip_mputattrib_d(vsip_mview_d *, const vsip_mattr_d *);
vsip_mview_f *vsip_mputattrib_f(vsip_mview_f *, const vsip_mattr_f *);
vsip_mview_i *vsip_mputattrib_i(vsip_mview_i *, const vsip_mattr_i *);
vsip_mview_li *vsip_mputattrib_li(vsip_mview_li *, const vsip_mattr_li *);
vsip_mview_si *vsip_mputattrib_si(vsip_mview_si *, const vsip_mattr_si *);
vsip_mview_uc *vsip_mputattrib_uc(vsip_mview_uc *, const vsip_mattr_uc *);

/* (view, attributes): Changes the layout, but not the block, and returns the view. */
vsip_ctview_d *vsip_ctputattrib_d(vsip_ctview_d *, const vsip_ctattr_d *);
vsip_ctview_f *vsip_ctputattrib_f(vsip_ctview_f *, const vsip_ctattr_f *);
vsip_ctview_i *vsip_ctputattrib_i(vsip_ctview_i *, const vsip_ctattr_i *);
vsip_tview_bl *vsip_tputattrib_bl(vsip_tview_bl *, const vsip_tattr_bl *);
vsip_tview_d *vsip_tputattrib_d(vsip_tview_d *, const vsip_tattr_d *);
vsip_tview_f *vsip_tputattrib_f(vsip_tview_f *, const vsip_tattr_f *);
vsip_tview_i *vsip_tputattrib_i(vsip_tview_i *, const vsip_tattr_i *);
vsip_tview_li *vsip_tputattrib_li(vsip_tview_li *, const vsip_tattr_li *);
vsip_tview_si *vsip_tputattrib_si(vsip_tview_si *, const vsip_tattr_si *);
vsip_tview_uc *vsip_tputattrib_uc(vsip_tview_uc *, const vsip_tattr_uc *);

/* ---- support: blocks ---- */

/* (length, hint): A block of zeros, which is always admitted. NULL if there is no memory for it. */
vsip_block_bl *vsip_blockcreate_bl(vsip_length, vsip_memory_hint);
vsip_block_d *vsip_blockcreate_d(vsip_length, vsip_memory_hint);
vsip_block_f *vsip_blockcreate_f(vsip_length, vsip_memory_hint);
vsip_block_i *vsip_blockcreate_i(vsip_length, vsip_memory_hint);
vsip_block_li *vsip_blockcreate_li(vsip_length, vsip_memory_hint);
vsip_block_mi *vsip_blockcreate_mi(vsip_length, vsip_memory_hint);
vsip_block_si *vsip_blockcreate_si(vsip_length, vsip_memory_hint);
vsip_block_ti *vsip_blockcreate_ti(vsip_length, vsip_memory_hint);
vsip_block_uc *vsip_blockcreate_uc(vsip_length, vsip_memory_hint);
vsip_block_vi *vsip_blockcreate_vi(vsip_length, vsip_memory_hint);
vsip_cblock_d *vsip_cblockcreate_d(vsip_length, vsip_memory_hint);
vsip_cblock_f *vsip_cblockcreate_f(vsip_length, vsip_memory_hint);
vsip_cblock_i *vsip_cblockcreate_i(vsip_length, vsip_memory_hint);

/* (data, length, hint): A released block over the program's array, which may be NULL for now. */
vsip_block_bl *vsip_blockbind_bl(vsip_scalar_bl *, vsip_length, vsip_memory_hint);
vsip_block_d *vsip_blockbind_d(vsip_scalar_d *, vsip_length, vsip_memory_hint);
vsip_block_f *vsip_blockbind_f(vsip_scalar_f *, vsip_length, vsip_memory_hint);
vsip_block_i *vsip_blockbind_i(vsip_scalar_i *, vsip_length, vsip_memory_hint);
vsip_block_li *vsip_blockbind_li(vsip_scalar_li *, vsip_length, vsip_memory_hint);
vsip_block_mi *vsip_blockbind_mi(vsip_scalar_vi *, vsip_length, vsip_memory_hint);
vsip_block_si *vsip_blockbind_si(vsip_scalar_si *, vsip_length, vsip_memory_hint);
vsip_block_ti *vsip_blockbind_ti(vsip_scalar_vi *, vsip_length, vsip_memory_hint);
vsip_block_uc *vsip_blockbind_uc(vsip_scalar_uc *, vsip_length, vsip_memory_hint);
vsip_block_vi *vsip_blockbind_vi(vsip_scalar_vi *, vsip_length, vsip_memory_hint);

/* (first, second, length, hint): A released block over interleaved parts if second is NULL, and
   otherwise over split ones. */
vsip_cblock_d *vsip_cblockbind_d(vsip_scalar_d *, vsip_scalar_d *, vsip_length, vsip_memory_hint);
vsip_cblock_f *vsip_cblockbind_f(vsip_scalar_f *, vsip_scalar_f *, vsip_length, vsip_memory_hint);
vsip_cblock_i *vsip_cblockbind_i(vsip_scalar_i *, vsip_scalar_i *, vsip_length, vsip_memory_hint);

/* (block, update): Gives the data to the library, with its values if update is true. Nonzero if the
   block is bound to NULL, or is derived. */
int vsip_blockadmit_bl(vsip_block_bl *, vsip_scalar_bl);
int vsip_blockadmit_d(vsip_block_d *, vsip_scalar_bl);
int vsip_blockadmit_f(vsip_block_f *, vsip_scalar_bl);
int vsip_blockadmit_i(vsip_block_i *, vsip_scalar_bl);
int vsip_blockadmit_li(vsip_block_li *, vsip_scalar_bl);
int vsip_blockadmit_mi(vsip_block_mi *, vsip_scalar_bl);
int vsip_blockadmit_si(vsip_block_si *, vsip_scalar_bl);
int vsip_blockadmit_ti(vsip_block_ti *, vsip_scalar_bl);
int vsip_blockadmit_uc(vsip_block_uc *, vsip_scalar_bl);
int vsip_blockadmit_vi(vsip_block_vi *, vsip_scalar_bl);
int vsip_cblockadmit_d(vsip_cblock_d *, vsip_scalar_bl);
int vsip_cblockadmit_f(vsip_cblock_f *, vsip_scalar_bl);
int vsip_cblockadmit_i(vsip_cblock_i *, vsip_scalar_bl);

/* (block, update): Gives the array back, with the block's values if update is true. NULL if the
   block is not bound to one. */
vsip_scalar_bl *vsip_blockrelease_bl(vsip_block_bl *, vsip_scalar_bl);
vsip_scalar_d *vsip_blockrelease_d(vsip_block_d *, vsip_scalar_bl);
vsip_scalar_f *vsip_blockrelease_f(vsip_block_f *, vsip_scalar_bl);
vsip_scalar_i *vsip_blockrelease_i(vsip_block_i *, vsip_scalar_bl);
vsip_scalar_li *vsip_blockrelease_li(vsip_block_li *, vsip_scalar_bl);
vsip_scalar_vi *vsip_blockrelease_mi(vsip_block_mi *, vsip_scalar_bl);
vsip_scalar_si *vsip_blockrelease_si(vsip_block_si *, vsip_scalar_bl);
vsip_scalar_vi *vsip_blockrelease_ti(vsip_block_ti *, vsip_scalar_bl);
vsip_scalar_uc *vsip_blockrelease_uc(vsip_block_uc *, vsip_scalar_bl);
vsip_scalar_vi *vsip_blockrelease_vi(vsip_block_vi *, vsip_scalar_bl);

/* (block, update, first, second): Gives the arrays back, with the block's values if update is true.
   second is NULL for interleaved parts. */
void vsip_cblockrelease_d(vsip_cblock_d *, vsip_scalar_bl, vsip_scalar_d **, vsip_scalar_d **);
void vsip_cblockrelease_f(vsip_cblock_f *, vsip_scalar_bl, vsip_scalar_f **, vsip_scalar_f **);
void vsip_cblockrelease_i(vsip_cblock_i *, vsip_scalar_bl, vsip_scalar_i **, vsip_scalar_i **);

/* (block): The array of a released block, and NULL for any other. */
vsip_scalar_bl *vsip_blockfind_bl(const vsip_block_bl *);
vsip_scalar_d *vsip_blockfind_d(const vsip_block_d *);
vsip_scalar_f *vsip_blockfind_f(const vsip_block_f *);
vsip_scalar_i *vsip_blockfind_i(const vsip_block_i *);
vsip_scalar_li *vsip_blockfind_li(const vsip_block_li *);
vsip_scalar_vi *vsip_blockfind_mi(const vsip_block_mi *);
vsip_scalar_si *vsip_blockfind_si(const vsip_block_si *);
vsip_scalar_vi *vsip_blockfind_ti(const vsip_block_ti *);
vsip_scalar_uc *vsip_blockfind_uc(const vsip_block_uc *);
vsip_scalar_vi *vsip_blockfind_vi(const vsip_block_vi *);

/* (block, first, second): The arrays of a released block, and NULL for any other. */
void vsip_cblockfind_d(const vsip_cblock_d *, vsip_scalar_d **, vsip_scalar_d **);
void vsip_cblockfind_f(const vsip_cblock_f *, vsip_scalar_f **, vsip_scalar_f **);
void vsip_cblockfind_i(const vsip_cblock_i *, vsip_scalar_i **, vsip_scalar_i **);

/* (block, data): Binds a released block to another array, and returns the old one. Any other block
   gives NULL. */
vsip_scalar_bl *vsip_blockrebind_bl(vsip_block_bl *, vsip_scalar_bl *);
vsip_scalar_d *vsip_blockrebind_d(vsip_block_d *, vsip_scalar_d *);
vsip_scalar_f *vsip_blockrebind_f(vsip_block_f *, vsip_scalar_f *);
vsip_scalar_i *vsip_blockrebind_i(vsip_block_i *, vsip_scalar_i *);
vsip_scalar_li *vsip_blockrebind_li(vsip_block_li *, vsip_scalar_li *);
vsip_scalar_vi *vsip_blockrebind_mi(vsip_block_mi *, vsip_scalar_vi *);
vsip_scalar_si *vsip_blockrebind_si(vsip_block_si *, vsip_scalar_si *);
vsip_scalar_vi *vsip_blockrebind_ti(vsip_block_ti *, vsip_scalar_vi *);
vsip_scalar_uc *vsip_blockrebind_uc(vsip_block_uc *, vsip_scalar_uc *);
vsip_scalar_vi *vsip_blockrebind_vi(vsip_block_vi *, vsip_scalar_vi *);

/* (block, first, second, old_first, old_second): Binds a released block to other arrays, and gives
   the old ones. Any other block gives NULL. */
void vsip_cblockrebind_d(vsip_cblock_d *, vsip_scalar_d *, vsip_scalar_d *, vsip_scalar_d **, vsip_scalar_d **);
void vsip_cblockrebind_f(vsip_cblock_f *, vsip_scalar_f *, vsip_scalar_f *, vsip_scalar_f **, vsip_scalar_f **);
void vsip_cblockrebind_i(vsip_cblock_i *, vsip_scalar_i *, vsip_scalar_i *, vsip_scalar_i **, vsip_scalar_i **);

/* (block): Frees a block, and leaves a bound array as it is. NULL is allowed. The block of a real
   or imaginary view stays until the complex one goes. */
void vsip_blockdestroy_bl(vsip_block_bl *);
void vsip_blockdestroy_d(vsip_block_d *);
void vsip_blockdestroy_f(vsip_block_f *);
void vsip_blockdestroy_i(vsip_block_i *);
void vsip_blockdestroy_li(vsip_block_li *);
void vsip_blockdestroy_mi(vsip_block_mi *);
void vsip_blockdestroy_si(vsip_block_si *);
void vsip_blockdestroy_ti(vsip_block_ti *);
void vsip_blockdestroy_uc(vsip_block_uc *);
void vsip_blockdestroy_vi(vsip_block_vi *);
void vsip_cblockdestroy_d(vsip_cblock_d *);
void vsip_cblockdestroy_f(vsip_cblock_f *);
void vsip_cblockdestroy_i(vsip_cblock_i *);

/* ---- support: dda ---- */

/* (view, layout, policy): 1 for a view on the CPU, and 2 for one on a GPU. It is never 0, since
   access is through a copy. */
int vsip_dda_cmcost_d(vsip_cmview_d *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_cmcost_f(vsip_cmview_f *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_cmcost_i(vsip_cmview_i *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_ctcost_d(vsip_ctview_d *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_ctcost_f(vsip_ctview_f *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_ctcost_i(vsip_ctview_i *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_cvcost_d(vsip_cvview_d *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_cvcost_f(vsip_cvview_f *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_cvcost_i(vsip_cvview_i *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_mcost_bl(vsip_mview_bl *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_mcost_d(vsip_mview_d *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_mcost_f(vsip_mview_f *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_mcost_i(vsip_mview_i *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_tcost_bl(vsip_tview_bl *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_tcost_d(vsip_tview_d *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_tcost_f(vsip_tview_f *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_tcost_i(vsip_tview_i *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_vcost_bl(vsip_vview_bl *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_vcost_d(vsip_vview_d *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_vcost_f(vsip_vview_f *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_vcost_i(vsip_vview_i *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_vcost_mi(vsip_vview_mi *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_vcost_ti(vsip_vview_ti *, vsip_datalayout *, vsip_dda_sync_policy);
int vsip_dda_vcost_vi(vsip_vview_vi *, vsip_datalayout *, vsip_dda_sync_policy);

/* (view, layout, policy): The elements of the buffer, with any padding. */
vsip_length vsip_dda_cmrequired_buffer_size_d(vsip_cmview_d *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_cmrequired_buffer_size_f(vsip_cmview_f *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_cmrequired_buffer_size_i(vsip_cmview_i *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_ctrequired_buffer_size_d(vsip_ctview_d *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_ctrequired_buffer_size_f(vsip_ctview_f *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_ctrequired_buffer_size_i(vsip_ctview_i *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_cvrequired_buffer_size_d(vsip_cvview_d *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_cvrequired_buffer_size_f(vsip_cvview_f *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_cvrequired_buffer_size_i(vsip_cvview_i *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_mrequired_buffer_size_bl(vsip_mview_bl *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_mrequired_buffer_size_d(vsip_mview_d *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_mrequired_buffer_size_f(vsip_mview_f *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_mrequired_buffer_size_i(vsip_mview_i *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_trequired_buffer_size_bl(vsip_tview_bl *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_trequired_buffer_size_d(vsip_tview_d *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_trequired_buffer_size_f(vsip_tview_f *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_trequired_buffer_size_i(vsip_tview_i *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_vrequired_buffer_size_bl(vsip_vview_bl *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_vrequired_buffer_size_d(vsip_vview_d *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_vrequired_buffer_size_f(vsip_vview_f *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_vrequired_buffer_size_i(vsip_vview_i *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_vrequired_buffer_size_mi(vsip_vview_mi *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_vrequired_buffer_size_ti(vsip_vview_ti *, vsip_datalayout *, vsip_dda_sync_policy);
vsip_length vsip_dda_vrequired_buffer_size_vi(vsip_vview_vi *, vsip_datalayout *, vsip_dda_sync_policy);

/* (view, layout, policy, buffer): Copies the view to buffer, or if that is NULL to memory of the
   library's. With no layout that is dense, in the order of the view's strides, and interleaved if
   it is complex. NULL if view is, or if policy is not valid. */
vsip_dda_cmdata_d *vsip_dda_cmdatacreate_d(vsip_cmview_d *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_d *);
vsip_dda_cmdata_f *vsip_dda_cmdatacreate_f(vsip_cmview_f *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_f *);
vsip_dda_cmdata_i *vsip_dda_cmdatacreate_i(vsip_cmview_i *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_i *);
vsip_dda_ctdata_d *vsip_dda_ctdatacreate_d(vsip_ctview_d *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_d *);
vsip_dda_ctdata_f *vsip_dda_ctdatacreate_f(vsip_ctview_f *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_f *);
vsip_dda_ctdata_i *vsip_dda_ctdatacreate_i(vsip_ctview_i *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_i *);
vsip_dda_cvdata_d *vsip_dda_cvdatacreate_d(vsip_cvview_d *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_d *);
vsip_dda_cvdata_f *vsip_dda_cvdatacreate_f(vsip_cvview_f *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_f *);
vsip_dda_cvdata_i *vsip_dda_cvdatacreate_i(vsip_cvview_i *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_i *);
vsip_dda_mdata_bl *vsip_dda_mdatacreate_bl(vsip_mview_bl *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_bl *);
vsip_dda_mdata_d *vsip_dda_mdatacreate_d(vsip_mview_d *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_d *);
vsip_dda_mdata_f *vsip_dda_mdatacreate_f(vsip_mview_f *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_f *);
vsip_dda_mdata_i *vsip_dda_mdatacreate_i(vsip_mview_i *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_i *);
vsip_dda_tdata_bl *vsip_dda_tdatacreate_bl(vsip_tview_bl *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_bl *);
vsip_dda_tdata_d *vsip_dda_tdatacreate_d(vsip_tview_d *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_d *);
vsip_dda_tdata_f *vsip_dda_tdatacreate_f(vsip_tview_f *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_f *);
vsip_dda_tdata_i *vsip_dda_tdatacreate_i(vsip_tview_i *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_i *);
vsip_dda_vdata_bl *vsip_dda_vdatacreate_bl(vsip_vview_bl *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_bl *);
vsip_dda_vdata_d *vsip_dda_vdatacreate_d(vsip_vview_d *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_d *);
vsip_dda_vdata_f *vsip_dda_vdatacreate_f(vsip_vview_f *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_f *);
vsip_dda_vdata_i *vsip_dda_vdatacreate_i(vsip_vview_i *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_i *);
vsip_dda_vdata_mi *vsip_dda_vdatacreate_mi(vsip_vview_mi *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_mi *);
vsip_dda_vdata_ti *vsip_dda_vdatacreate_ti(vsip_vview_ti *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_ti *);
vsip_dda_vdata_vi *vsip_dda_vdatacreate_vi(vsip_vview_vi *, vsip_datalayout *, vsip_dda_sync_policy, vsip_scalar_vi *);

/* (data): Copies the buffer back if the policy has OUT, and frees the object. Nonzero for NULL. */
int vsip_dda_cmdatadestroy_d(vsip_dda_cmdata_d *);
int vsip_dda_cmdatadestroy_f(vsip_dda_cmdata_f *);
int vsip_dda_cmdatadestroy_i(vsip_dda_cmdata_i *);
int vsip_dda_ctdatadestroy_d(vsip_dda_ctdata_d *);
int vsip_dda_ctdatadestroy_f(vsip_dda_ctdata_f *);
int vsip_dda_ctdatadestroy_i(vsip_dda_ctdata_i *);
int vsip_dda_cvdatadestroy_d(vsip_dda_cvdata_d *);
int vsip_dda_cvdatadestroy_f(vsip_dda_cvdata_f *);
int vsip_dda_cvdatadestroy_i(vsip_dda_cvdata_i *);
int vsip_dda_mdatadestroy_bl(vsip_dda_mdata_bl *);
int vsip_dda_mdatadestroy_d(vsip_dda_mdata_d *);
int vsip_dda_mdatadestroy_f(vsip_dda_mdata_f *);
int vsip_dda_mdatadestroy_i(vsip_dda_mdata_i *);
int vsip_dda_tdatadestroy_bl(vsip_dda_tdata_bl *);
int vsip_dda_tdatadestroy_d(vsip_dda_tdata_d *);
int vsip_dda_tdatadestroy_f(vsip_dda_tdata_f *);
int vsip_dda_tdatadestroy_i(vsip_dda_tdata_i *);
int vsip_dda_vdatadestroy_bl(vsip_dda_vdata_bl *);
int vsip_dda_vdatadestroy_d(vsip_dda_vdata_d *);
int vsip_dda_vdatadestroy_f(vsip_dda_vdata_f *);
int vsip_dda_vdatadestroy_i(vsip_dda_vdata_i *);
int vsip_dda_vdatadestroy_mi(vsip_dda_vdata_mi *);
int vsip_dda_vdatadestroy_ti(vsip_dda_vdata_ti *);
int vsip_dda_vdatadestroy_vi(vsip_dda_vdata_vi *);

/* (data): Copies the view to the buffer, or the buffer to the view. Nonzero for NULL, or if the
   policy lacks that direction. */
int vsip_dda_cmsync_in_d(vsip_dda_cmdata_d *);
int vsip_dda_cmsync_in_f(vsip_dda_cmdata_f *);
int vsip_dda_cmsync_in_i(vsip_dda_cmdata_i *);
int vsip_dda_cmsync_out_d(vsip_dda_cmdata_d *);
int vsip_dda_cmsync_out_f(vsip_dda_cmdata_f *);
int vsip_dda_cmsync_out_i(vsip_dda_cmdata_i *);
int vsip_dda_ctsync_in_d(vsip_dda_ctdata_d *);
int vsip_dda_ctsync_in_f(vsip_dda_ctdata_f *);
int vsip_dda_ctsync_in_i(vsip_dda_ctdata_i *);
int vsip_dda_ctsync_out_d(vsip_dda_ctdata_d *);
int vsip_dda_ctsync_out_f(vsip_dda_ctdata_f *);
int vsip_dda_ctsync_out_i(vsip_dda_ctdata_i *);
int vsip_dda_cvsync_in_d(vsip_dda_cvdata_d *);
int vsip_dda_cvsync_in_f(vsip_dda_cvdata_f *);
int vsip_dda_cvsync_in_i(vsip_dda_cvdata_i *);
int vsip_dda_cvsync_out_d(vsip_dda_cvdata_d *);
int vsip_dda_cvsync_out_f(vsip_dda_cvdata_f *);
int vsip_dda_cvsync_out_i(vsip_dda_cvdata_i *);
int vsip_dda_msync_in_bl(vsip_dda_mdata_bl *);
int vsip_dda_msync_in_d(vsip_dda_mdata_d *);
int vsip_dda_msync_in_f(vsip_dda_mdata_f *);
int vsip_dda_msync_in_i(vsip_dda_mdata_i *);
int vsip_dda_msync_out_bl(vsip_dda_mdata_bl *);
int vsip_dda_msync_out_d(vsip_dda_mdata_d *);
int vsip_dda_msync_out_f(vsip_dda_mdata_f *);
int vsip_dda_msync_out_i(vsip_dda_mdata_i *);
int vsip_dda_tsync_in_bl(vsip_dda_tdata_bl *);
int vsip_dda_tsync_in_d(vsip_dda_tdata_d *);
int vsip_dda_tsync_in_f(vsip_dda_tdata_f *);
int vsip_dda_tsync_in_i(vsip_dda_tdata_i *);
int vsip_dda_tsync_out_bl(vsip_dda_tdata_bl *);
int vsip_dda_tsync_out_d(vsip_dda_tdata_d *);
int vsip_dda_tsync_out_f(vsip_dda_tdata_f *);
int vsip_dda_tsync_out_i(vsip_dda_tdata_i *);
int vsip_dda_vsync_in_bl(vsip_dda_vdata_bl *);
int vsip_dda_vsync_in_d(vsip_dda_vdata_d *);
int vsip_dda_vsync_in_f(vsip_dda_vdata_f *);
int vsip_dda_vsync_in_i(vsip_dda_vdata_i *);
int vsip_dda_vsync_in_mi(vsip_dda_vdata_mi *);
int vsip_dda_vsync_in_ti(vsip_dda_vdata_ti *);
int vsip_dda_vsync_in_vi(vsip_dda_vdata_vi *);
int vsip_dda_vsync_out_bl(vsip_dda_vdata_bl *);
int vsip_dda_vsync_out_d(vsip_dda_vdata_d *);
int vsip_dda_vsync_out_f(vsip_dda_vdata_f *);
int vsip_dda_vsync_out_i(vsip_dda_vdata_i *);
int vsip_dda_vsync_out_mi(vsip_dda_vdata_mi *);
int vsip_dda_vsync_out_ti(vsip_dda_vdata_ti *);
int vsip_dda_vsync_out_vi(vsip_dda_vdata_vi *);

/* (data, attributes): Describes the buffer. It does nothing if either is NULL. */
void vsip_dda_cmdatagetattrib_d(vsip_dda_cmdata_d *, vsip_dda_cmdataattr_d *);
void vsip_dda_cmdatagetattrib_f(vsip_dda_cmdata_f *, vsip_dda_cmdataattr_f *);
void vsip_dda_cmdatagetattrib_i(vsip_dda_cmdata_i *, vsip_dda_cmdataattr_i *);
void vsip_dda_ctdatagetattrib_d(vsip_dda_ctdata_d *, vsip_dda_ctdataattr_d *);
void vsip_dda_ctdatagetattrib_f(vsip_dda_ctdata_f *, vsip_dda_ctdataattr_f *);
void vsip_dda_ctdatagetattrib_i(vsip_dda_ctdata_i *, vsip_dda_ctdataattr_i *);
void vsip_dda_cvdatagetattrib_d(vsip_dda_cvdata_d *, vsip_dda_cvdataattr_d *);
void vsip_dda_cvdatagetattrib_f(vsip_dda_cvdata_f *, vsip_dda_cvdataattr_f *);
void vsip_dda_cvdatagetattrib_i(vsip_dda_cvdata_i *, vsip_dda_cvdataattr_i *);
void vsip_dda_mdatagetattrib_bl(vsip_dda_mdata_bl *, vsip_dda_mdataattr_bl *);
void vsip_dda_mdatagetattrib_d(vsip_dda_mdata_d *, vsip_dda_mdataattr_d *);
void vsip_dda_mdatagetattrib_f(vsip_dda_mdata_f *, vsip_dda_mdataattr_f *);
void vsip_dda_mdatagetattrib_i(vsip_dda_mdata_i *, vsip_dda_mdataattr_i *);
void vsip_dda_tdatagetattrib_bl(vsip_dda_tdata_bl *, vsip_dda_tdataattr_bl *);
void vsip_dda_tdatagetattrib_d(vsip_dda_tdata_d *, vsip_dda_tdataattr_d *);
void vsip_dda_tdatagetattrib_f(vsip_dda_tdata_f *, vsip_dda_tdataattr_f *);
void vsip_dda_tdatagetattrib_i(vsip_dda_tdata_i *, vsip_dda_tdataattr_i *);
void vsip_dda_vdatagetattrib_bl(vsip_dda_vdata_bl *, vsip_dda_vdataattr_bl *);
void vsip_dda_vdatagetattrib_d(vsip_dda_vdata_d *, vsip_dda_vdataattr_d *);
void vsip_dda_vdatagetattrib_f(vsip_dda_vdata_f *, vsip_dda_vdataattr_f *);
void vsip_dda_vdatagetattrib_i(vsip_dda_vdata_i *, vsip_dda_vdataattr_i *);
void vsip_dda_vdatagetattrib_mi(vsip_dda_vdata_mi *, vsip_dda_vdataattr_mi *);
void vsip_dda_vdatagetattrib_ti(vsip_dda_vdata_ti *, vsip_dda_vdataattr_ti *);
void vsip_dda_vdatagetattrib_vi(vsip_dda_vdata_vi *, vsip_dda_vdataattr_vi *);

/* (data): The buffer. NULL if data is, or if the buffer has another format. */
vsip_cscalar_d *vsip_dda_cmptr_as_array_d(vsip_dda_cmdata_d *);
vsip_cscalar_f *vsip_dda_cmptr_as_array_f(vsip_dda_cmdata_f *);
vsip_cscalar_i *vsip_dda_cmptr_as_array_i(vsip_dda_cmdata_i *);
vsip_cscalar_d *vsip_dda_ctptr_as_array_d(vsip_dda_ctdata_d *);
vsip_cscalar_f *vsip_dda_ctptr_as_array_f(vsip_dda_ctdata_f *);
vsip_cscalar_i *vsip_dda_ctptr_as_array_i(vsip_dda_ctdata_i *);
vsip_cscalar_d *vsip_dda_cvptr_as_array_d(vsip_dda_cvdata_d *);
vsip_cscalar_f *vsip_dda_cvptr_as_array_f(vsip_dda_cvdata_f *);
vsip_cscalar_i *vsip_dda_cvptr_as_array_i(vsip_dda_cvdata_i *);
vsip_scalar_bl *vsip_dda_mptr_bl(vsip_dda_mdata_bl *);
vsip_scalar_d *vsip_dda_mptr_d(vsip_dda_mdata_d *);
vsip_scalar_f *vsip_dda_mptr_f(vsip_dda_mdata_f *);
vsip_scalar_i *vsip_dda_mptr_i(vsip_dda_mdata_i *);
vsip_scalar_bl *vsip_dda_tptr_bl(vsip_dda_tdata_bl *);
vsip_scalar_d *vsip_dda_tptr_d(vsip_dda_tdata_d *);
vsip_scalar_f *vsip_dda_tptr_f(vsip_dda_tdata_f *);
vsip_scalar_i *vsip_dda_tptr_i(vsip_dda_tdata_i *);
vsip_scalar_bl *vsip_dda_vptr_bl(vsip_dda_vdata_bl *);
vsip_scalar_d *vsip_dda_vptr_d(vsip_dda_vdata_d *);
vsip_scalar_f *vsip_dda_vptr_f(vsip_dda_vdata_f *);
vsip_scalar_i *vsip_dda_vptr_i(vsip_dda_vdata_i *);
vsip_scalar_mi *vsip_dda_vptr_mi(vsip_dda_vdata_mi *);
vsip_scalar_ti *vsip_dda_vptr_ti(vsip_dda_vdata_ti *);
vsip_scalar_vi *vsip_dda_vptr_vi(vsip_dda_vdata_vi *);

/* (data): The same for interleaved parts. */
vsip_scalar_d *vsip_dda_cmptr_as_inter_d(vsip_dda_cmdata_d *);
vsip_scalar_f *vsip_dda_cmptr_as_inter_f(vsip_dda_cmdata_f *);
vsip_scalar_i *vsip_dda_cmptr_as_inter_i(vsip_dda_cmdata_i *);
vsip_scalar_d *vsip_dda_ctptr_as_inter_d(vsip_dda_ctdata_d *);
vsip_scalar_f *vsip_dda_ctptr_as_inter_f(vsip_dda_ctdata_f *);
vsip_scalar_i *vsip_dda_ctptr_as_inter_i(vsip_dda_ctdata_i *);
vsip_scalar_d *vsip_dda_cvptr_as_inter_d(vsip_dda_cvdata_d *);
vsip_scalar_f *vsip_dda_cvptr_as_inter_f(vsip_dda_cvdata_f *);
vsip_scalar_i *vsip_dda_cvptr_as_inter_i(vsip_dda_cvdata_i *);

/* (data, real, imaginary): The two halves of the buffer. Nonzero if data is NULL, or if the buffer
   has another format. */
int vsip_dda_cmptr_as_split_d(vsip_dda_cmdata_d *, vsip_scalar_d **, vsip_scalar_d **);
int vsip_dda_cmptr_as_split_f(vsip_dda_cmdata_f *, vsip_scalar_f **, vsip_scalar_f **);
int vsip_dda_cmptr_as_split_i(vsip_dda_cmdata_i *, vsip_scalar_i **, vsip_scalar_i **);
int vsip_dda_ctptr_as_split_d(vsip_dda_ctdata_d *, vsip_scalar_d **, vsip_scalar_d **);
int vsip_dda_ctptr_as_split_f(vsip_dda_ctdata_f *, vsip_scalar_f **, vsip_scalar_f **);
int vsip_dda_ctptr_as_split_i(vsip_dda_ctdata_i *, vsip_scalar_i **, vsip_scalar_i **);
int vsip_dda_cvptr_as_split_d(vsip_dda_cvdata_d *, vsip_scalar_d **, vsip_scalar_d **);
int vsip_dda_cvptr_as_split_f(vsip_dda_cvdata_f *, vsip_scalar_f **, vsip_scalar_f **);
int vsip_dda_cvptr_as_split_i(vsip_dda_cvdata_i *, vsip_scalar_i **, vsip_scalar_i **);

/* ---- support: elements ---- */

/* (view, index): One element. The first after a write computes the block. */
vsip_cscalar_d vsip_cvget_d(const vsip_cvview_d *, vsip_index);
vsip_cscalar_f vsip_cvget_f(const vsip_cvview_f *, vsip_index);
vsip_cscalar_i vsip_cvget_i(const vsip_cvview_i *, vsip_index);
vsip_scalar_bl vsip_vget_bl(const vsip_vview_bl *, vsip_index);
vsip_scalar_d vsip_vget_d(const vsip_vview_d *, vsip_index);
vsip_scalar_f vsip_vget_f(const vsip_vview_f *, vsip_index);
vsip_scalar_i vsip_vget_i(const vsip_vview_i *, vsip_index);
vsip_scalar_li vsip_vget_li(const vsip_vview_li *, vsip_index);
vsip_scalar_mi vsip_vget_mi(const vsip_vview_mi *, vsip_index);
vsip_scalar_si vsip_vget_si(const vsip_vview_si *, vsip_index);
vsip_scalar_ti vsip_vget_ti(const vsip_vview_ti *, vsip_index);
vsip_scalar_uc vsip_vget_uc(const vsip_vview_uc *, vsip_index);
vsip_scalar_vi vsip_vget_vi(const vsip_vview_vi *, vsip_index);

/* (view, row, column): One element. The first after a write computes the block. */
vsip_cscalar_d vsip_cmget_d(const vsip_cmview_d *, vsip_index, vsip_index);
vsip_cscalar_f vsip_cmget_f(const vsip_cmview_f *, vsip_index, vsip_index);
vsip_cscalar_i vsip_cmget_i(const vsip_cmview_i *, vsip_index, vsip_index);
vsip_scalar_bl vsip_mget_bl(const vsip_mview_bl *, vsip_index, vsip_index);
vsip_scalar_d vsip_mget_d(const vsip_mview_d *, vsip_index, vsip_index);
vsip_scalar_f vsip_mget_f(const vsip_mview_f *, vsip_index, vsip_index);
vsip_scalar_i vsip_mget_i(const vsip_mview_i *, vsip_index, vsip_index);
vsip_scalar_li vsip_mget_li(const vsip_mview_li *, vsip_index, vsip_index);
vsip_scalar_si vsip_mget_si(const vsip_mview_si *, vsip_index, vsip_index);
vsip_scalar_uc vsip_mget_uc(const vsip_mview_uc *, vsip_index, vsip_index);

/* (view, z, y, x): One element. The first after a write computes the block. */
vsip_cscalar_d vsip_ctget_d(const vsip_ctview_d *, vsip_index, vsip_index, vsip_index);
vsip_cscalar_f vsip_ctget_f(const vsip_ctview_f *, vsip_index, vsip_index, vsip_index);
vsip_cscalar_i vsip_ctget_i(const vsip_ctview_i *, vsip_index, vsip_index, vsip_index);
vsip_scalar_bl vsip_tget_bl(const vsip_tview_bl *, vsip_index, vsip_index, vsip_index);
vsip_scalar_d vsip_tget_d(const vsip_tview_d *, vsip_index, vsip_index, vsip_index);
vsip_scalar_f vsip_tget_f(const vsip_tview_f *, vsip_index, vsip_index, vsip_index);
vsip_scalar_i vsip_tget_i(const vsip_tview_i *, vsip_index, vsip_index, vsip_index);
vsip_scalar_li vsip_tget_li(const vsip_tview_li *, vsip_index, vsip_index, vsip_index);
vsip_scalar_si vsip_tget_si(const vsip_tview_si *, vsip_index, vsip_index, vsip_index);
vsip_scalar_uc vsip_tget_uc(const vsip_tview_uc *, vsip_index, vsip_index, vsip_index);

/* (view, index, value): Replaces one element. */
void vsip_cvput_d(const vsip_cvview_d *, vsip_index, vsip_cscalar_d);
void vsip_cvput_f(const vsip_cvview_f *, vsip_index, vsip_cscalar_f);
void vsip_cvput_i(const vsip_cvview_i *, vsip_index, vsip_cscalar_i);
void vsip_vput_bl(const vsip_vview_bl *, vsip_index, vsip_scalar_bl);
void vsip_vput_d(const vsip_vview_d *, vsip_index, vsip_scalar_d);
void vsip_vput_f(const vsip_vview_f *, vsip_index, vsip_scalar_f);
void vsip_vput_i(const vsip_vview_i *, vsip_index, vsip_scalar_i);
void vsip_vput_li(const vsip_vview_li *, vsip_index, vsip_scalar_li);
void vsip_vput_mi(const vsip_vview_mi *, vsip_index, vsip_scalar_mi);
void vsip_vput_si(const vsip_vview_si *, vsip_index, vsip_scalar_si);
void vsip_vput_ti(const vsip_vview_ti *, vsip_index, vsip_scalar_ti);
void vsip_vput_uc(const vsip_vview_uc *, vsip_index, vsip_scalar_uc);
void vsip_vput_vi(const vsip_vview_vi *, vsip_index, vsip_scalar_vi);

/* (view, row, column, value): Replaces one element. */
void vsip_cmput_d(const vsip_cmview_d *, vsip_index, vsip_index, vsip_cscalar_d);
void vsip_cmput_f(const vsip_cmview_f *, vsip_index, vsip_index, vsip_cscalar_f);
void vsip_cmput_i(const vsip_cmview_i *, vsip_index, vsip_index, vsip_cscalar_i);
void vsip_mput_bl(const vsip_mview_bl *, vsip_index, vsip_index, vsip_scalar_bl);
void vsip_mput_d(const vsip_mview_d *, vsip_index, vsip_index, vsip_scalar_d);
void vsip_mput_f(const vsip_mview_f *, vsip_index, vsip_index, vsip_scalar_f);
void vsip_mput_i(const vsip_mview_i *, vsip_index, vsip_index, vsip_scalar_i);
void vsip_mput_li(const vsip_mview_li *, vsip_index, vsip_index, vsip_scalar_li);
void vsip_mput_si(const vsip_mview_si *, vsip_index, vsip_index, vsip_scalar_si);
void vsip_mput_uc(const vsip_mview_uc *, vsip_index, vsip_index, vsip_scalar_uc);

/* (view, z, y, x, value): Replaces one element. */
void vsip_ctput_d(const vsip_ctview_d *, vsip_index, vsip_index, vsip_index, vsip_cscalar_d);
void vsip_ctput_f(const vsip_ctview_f *, vsip_index, vsip_index, vsip_index, vsip_cscalar_f);
void vsip_ctput_i(const vsip_ctview_i *, vsip_index, vsip_index, vsip_index, vsip_cscalar_i);
void vsip_tput_bl(const vsip_tview_bl *, vsip_index, vsip_index, vsip_index, vsip_scalar_bl);
void vsip_tput_d(const vsip_tview_d *, vsip_index, vsip_index, vsip_index, vsip_scalar_d);
void vsip_tput_f(const vsip_tview_f *, vsip_index, vsip_index, vsip_index, vsip_scalar_f);
void vsip_tput_i(const vsip_tview_i *, vsip_index, vsip_index, vsip_index, vsip_scalar_i);
void vsip_tput_li(const vsip_tview_li *, vsip_index, vsip_index, vsip_index, vsip_scalar_li);
void vsip_tput_si(const vsip_tview_si *, vsip_index, vsip_index, vsip_index, vsip_scalar_si);
void vsip_tput_uc(const vsip_tview_uc *, vsip_index, vsip_index, vsip_index, vsip_scalar_uc);

/* (data, view): Copies from a dense array. */
void vsip_vcopyfrom_user_d(vsip_scalar_d *, const vsip_vview_d *);
void vsip_vcopyfrom_user_f(vsip_scalar_f *, const vsip_vview_f *);
void vsip_vcopyfrom_user_i(vsip_scalar_i *, const vsip_vview_i *);
void vsip_vcopyfrom_user_li(vsip_scalar_li *, const vsip_vview_li *);
void vsip_vcopyfrom_user_si(vsip_scalar_si *, const vsip_vview_si *);
void vsip_vcopyfrom_user_vi(vsip_scalar_vi *, const vsip_vview_vi *);

/* (first, second, view): Copies from interleaved parts if second is NULL, and otherwise from split
   ones. */
void vsip_cvcopyfrom_user_d(vsip_scalar_d *, vsip_scalar_d *, const vsip_cvview_d *);
void vsip_cvcopyfrom_user_f(vsip_scalar_f *, vsip_scalar_f *, const vsip_cvview_f *);

/* (data, major, view): Copies from a dense array of rows or of columns. */
void vsip_mcopyfrom_user_d(vsip_scalar_d *, vsip_major, const vsip_mview_d *);
void vsip_mcopyfrom_user_f(vsip_scalar_f *, vsip_major, const vsip_mview_f *);

/* (first, second, major, view): Copies from interleaved parts if second is NULL, and otherwise from
   split ones. */
void vsip_cmcopyfrom_user_d(vsip_scalar_d *, vsip_scalar_d *, vsip_major, const vsip_cmview_d *);
void vsip_cmcopyfrom_user_f(vsip_scalar_f *, vsip_scalar_f *, vsip_major, const vsip_cmview_f *);

/* (view, data): Copies to a dense array. */
void vsip_vcopyto_user_d(const vsip_vview_d *, vsip_scalar_d *);
void vsip_vcopyto_user_f(const vsip_vview_f *, vsip_scalar_f *);
void vsip_vcopyto_user_i(const vsip_vview_i *, vsip_scalar_i *);
void vsip_vcopyto_user_li(const vsip_vview_li *, vsip_scalar_li *);
void vsip_vcopyto_user_si(const vsip_vview_si *, vsip_scalar_si *);
void vsip_vcopyto_user_vi(const vsip_vview_vi *, vsip_scalar_vi *);

/* (view, first, second): Copies to interleaved parts if second is NULL, and otherwise to split
   ones. */
void vsip_cvcopyto_user_d(const vsip_cvview_d *, vsip_scalar_d *, vsip_scalar_d *);
void vsip_cvcopyto_user_f(const vsip_cvview_f *, vsip_scalar_f *, vsip_scalar_f *);

/* (view, major, data): Copies to a dense array of rows or of columns. */
void vsip_mcopyto_user_d(const vsip_mview_d *, vsip_major, vsip_scalar_d *);
void vsip_mcopyto_user_f(const vsip_mview_f *, vsip_major, vsip_scalar_f *);

/* (view, major, first, second): Copies to interleaved parts if second is NULL, and otherwise to
   split ones. */
void vsip_cmcopyto_user_d(const vsip_cmview_d *, vsip_major, vsip_scalar_d *, vsip_scalar_d *);
void vsip_cmcopyto_user_f(const vsip_cmview_f *, vsip_major, vsip_scalar_f *, vsip_scalar_f *);

/* ---- support: library ---- */

/* (reserved): Starts the library, and returns 0. Calls may nest. */
int vsip_init(void *);

/* (reserved): Matches one call of vsip_init. The outermost frees the library's memory, and returns
   nonzero if objects have not been destroyed. */
int vsip_finalize(void *);

/* (): Computes every result that no later call has read, and waits for the devices. */
void vsip_complete(void);

/* (): The storage of complex data that is the quicker to admit and release. */
vsip_cmplx_mem vsip_cstorage(void);
vsip_cmplx_mem vsip_cstorage_d(void);
vsip_cmplx_mem vsip_cstorage_f(void);

/* (statistics): Shows how well calls fuse, and where they run. It is no part of the standard. */
void vsip_ext_getstats(vsip_ext_stats *);

/* ---- support: subviews ---- */

/* (view, index, length): length elements from index on. */
vsip_cvview_d *vsip_cvsubview_d(const vsip_cvview_d *, vsip_index, vsip_length);
vsip_cvview_f *vsip_cvsubview_f(const vsip_cvview_f *, vsip_index, vsip_length);
vsip_cvview_i *vsip_cvsubview_i(const vsip_cvview_i *, vsip_index, vsip_length);
vsip_vview_bl *vsip_vsubview_bl(const vsip_vview_bl *, vsip_index, vsip_length);
vsip_vview_d *vsip_vsubview_d(const vsip_vview_d *, vsip_index, vsip_length);
vsip_vview_f *vsip_vsubview_f(const vsip_vview_f *, vsip_index, vsip_length);
vsip_vview_i *vsip_vsubview_i(const vsip_vview_i *, vsip_index, vsip_length);
vsip_vview_li *vsip_vsubview_li(const vsip_vview_li *, vsip_index, vsip_length);
vsip_vview_mi *vsip_vsubview_mi(const vsip_vview_mi *, vsip_index, vsip_length);
vsip_vview_si *vsip_vsubview_si(const vsip_vview_si *, vsip_index, vsip_length);
vsip_vview_ti *vsip_vsubview_ti(const vsip_vview_ti *, vsip_index, vsip_length);
vsip_vview_uc *vsip_vsubview_uc(const vsip_vview_uc *, vsip_index, vsip_length);
vsip_vview_vi *vsip_vsubview_vi(const vsip_vview_vi *, vsip_index, vsip_length);

/* (view, row, column, rows, columns): The part of this size whose first element is at row and
   column. */
vsip_cmview_d *vsip_cmsubview_d(const vsip_cmview_d *, vsip_index, vsip_index, vsip_length, vsip_length);
vsip_cmview_f *vsip_cmsubview_f(const vsip_cmview_f *, vsip_index, vsip_index, vsip_length, vsip_length);
vsip_cmview_i *vsip_cmsubview_i(const vsip_cmview_i *, vsip_index, vsip_index, vsip_length, vsip_length);
vsip_mview_bl *vsip_msubview_bl(const vsip_mview_bl *, vsip_index, vsip_index, vsip_length, vsip_length);
vsip_mview_d *vsip_msubview_d(const vsip_mview_d *, vsip_index, vsip_index, vsip_length, vsip_length);
vsip_mview_f *vsip_msubview_f(const vsip_mview_f *, vsip_index, vsip_index, vsip_length, vsip_length);
vsip_mview_i *vsip_msubview_i(const vsip_mview_i *, vsip_index, vsip_index, vsip_length, vsip_length);
vsip_mview_li *vsip_msubview_li(const vsip_mview_li *, vsip_index, vsip_index, vsip_length, vsip_length);
vsip_mview_si *vsip_msubview_si(const vsip_mview_si *, vsip_index, vsip_index, vsip_length, vsip_length);
vsip_mview_uc *vsip_msubview_uc(const vsip_mview_uc *, vsip_index, vsip_index, vsip_length, vsip_length);

/* (view, z, y, x, z_length, y_length, x_length): The part of this size whose first element is at z,
   y and x. */
vsip_ctview_d *vsip_ctsubview_d(const vsip_ctview_d *, vsip_index, vsip_index, vsip_index, vsip_length, vsip_length, vsip_length);
vsip_ctview_f *vsip_ctsubview_f(const vsip_ctview_f *, vsip_index, vsip_index, vsip_index, vsip_length, vsip_length, vsip_length);
vsip_ctview_i *vsip_ctsubview_i(const vsip_ctview_i *, vsip_index, vsip_index, vsip_index, vsip_length, vsip_length, vsip_length);
vsip_tview_bl *vsip_tsubview_bl(const vsip_tview_bl *, vsip_index, vsip_index, vsip_index, vsip_length, vsip_length, vsip_length);
vsip_tview_d *vsip_tsubview_d(const vsip_tview_d *, vsip_index, vsip_index, vsip_index, vsip_length, vsip_length, vsip_length);
vsip_tview_f *vsip_tsubview_f(const vsip_tview_f *, vsip_index, vsip_index, vsip_index, vsip_length, vsip_length, vsip_length);
vsip_tview_i *vsip_tsubview_i(const vsip_tview_i *, vsip_index, vsip_index, vsip_index, vsip_length, vsip_length, vsip_length);
vsip_tview_li *vsip_tsubview_li(const vsip_tview_li *, vsip_index, vsip_index, vsip_index, vsip_length, vsip_length, vsip_length);
vsip_tview_si *vsip_tsubview_si(const vsip_tview_si *, vsip_index, vsip_index, vsip_index, vsip_length, vsip_length, vsip_length);
vsip_tview_uc *vsip_tsubview_uc(const vsip_tview_uc *, vsip_index, vsip_index, vsip_index, vsip_length, vsip_length, vsip_length);

/* (view, index): One row, or one column. */
vsip_cvview_d *vsip_cmcolview_d(const vsip_cmview_d *, vsip_index);
vsip_cvview_f *vsip_cmcolview_f(const vsip_cmview_f *, vsip_index);
vsip_cvview_i *vsip_cmcolview_i(const vsip_cmview_i *, vsip_index);
vsip_cvview_d *vsip_cmrowview_d(const vsip_cmview_d *, vsip_index);
vsip_cvview_f *vsip_cmrowview_f(const vsip_cmview_f *, vsip_index);
vsip_cvview_i *vsip_cmrowview_i(const vsip_cmview_i *, vsip_index);
vsip_vview_bl *vsip_mcolview_bl(const vsip_mview_bl *, vsip_index);
vsip_vview_d *vsip_mcolview_d(const vsip_mview_d *, vsip_index);
vsip_vview_f *vsip_mcolview_f(const vsip_mview_f *, vsip_index);
vsip_vview_i *vsip_mcolview_i(const vsip_mview_i *, vsip_index);
vsip_vview_li *vsip_mcolview_li(const vsip_mview_li *, vsip_index);
vsip_vview_si *vsip_mcolview_si(const vsip_mview_si *, vsip_index);
vsip_vview_uc *vsip_mcolview_uc(const vsip_mview_uc *, vsip_index);
vsip_vview_bl *vsip_mrowview_bl(const vsip_mview_bl *, vsip_index);
vsip_vview_d *vsip_mrowview_d(const vsip_mview_d *, vsip_index);
vsip_vview_f *vsip_mrowview_f(const vsip_mview_f *, vsip_index);
vsip_vview_i *vsip_mrowview_i(const vsip_mview_i *, vsip_index);
vsip_vview_li *vsip_mrowview_li(const vsip_mview_li *, vsip_index);
vsip_vview_si *vsip_mrowview_si(const vsip_mview_si *, vsip_index);
vsip_vview_uc *vsip_mrowview_uc(const vsip_mview_uc *, vsip_index);

/* (view, index): One diagonal. Those above the main one have positive indices. */
vsip_cvview_d *vsip_cmdiagview_d(const vsip_cmview_d *, vsip_stride);
vsip_cvview_f *vsip_cmdiagview_f(const vsip_cmview_f *, vsip_stride);
vsip_cvview_i *vsip_cmdiagview_i(const vsip_cmview_i *, vsip_stride);
vsip_vview_bl *vsip_mdiagview_bl(const vsip_mview_bl *, vsip_stride);
vsip_vview_d *vsip_mdiagview_d(const vsip_mview_d *, vsip_stride);
vsip_vview_f *vsip_mdiagview_f(const vsip_mview_f *, vsip_stride);
vsip_vview_i *vsip_mdiagview_i(const vsip_mview_i *, vsip_stride);
vsip_vview_li *vsip_mdiagview_li(const vsip_mview_li *, vsip_stride);
vsip_vview_si *vsip_mdiagview_si(const vsip_mview_si *, vsip_stride);
vsip_vview_uc *vsip_mdiagview_uc(const vsip_mview_uc *, vsip_stride);

/* (view): The transpose. */
vsip_cmview_d *vsip_cmtransview_d(const vsip_cmview_d *);
vsip_cmview_f *vsip_cmtransview_f(const vsip_cmview_f *);
vsip_cmview_i *vsip_cmtransview_i(const vsip_cmview_i *);
vsip_mview_bl *vsip_mtransview_bl(const vsip_mview_bl *);
vsip_mview_d *vsip_mtransview_d(const vsip_mview_d *);
vsip_mview_f *vsip_mtransview_f(const vsip_mview_f *);
vsip_mview_i *vsip_mtransview_i(const vsip_mview_i *);
vsip_mview_li *vsip_mtransview_li(const vsip_mview_li *);
vsip_mview_si *vsip_mtransview_si(const vsip_mview_si *);
vsip_mview_uc *vsip_mtransview_uc(const vsip_mview_uc *);

/* (view, order): The same elements, with the axes in another order. */
vsip_ctview_d *vsip_cttransview_d(const vsip_ctview_d *, vsip_ttrans);
vsip_ctview_f *vsip_cttransview_f(const vsip_ctview_f *, vsip_ttrans);
vsip_ctview_i *vsip_cttransview_i(const vsip_ctview_i *, vsip_ttrans);
vsip_tview_bl *vsip_ttransview_bl(const vsip_tview_bl *, vsip_ttrans);
vsip_tview_d *vsip_ttransview_d(const vsip_tview_d *, vsip_ttrans);
vsip_tview_f *vsip_ttransview_f(const vsip_tview_f *, vsip_ttrans);
vsip_tview_i *vsip_ttransview_i(const vsip_tview_i *, vsip_ttrans);
vsip_tview_li *vsip_ttransview_li(const vsip_tview_li *, vsip_ttrans);
vsip_tview_si *vsip_ttransview_si(const vsip_tview_si *, vsip_ttrans);
vsip_tview_uc *vsip_ttransview_uc(const vsip_tview_uc *, vsip_ttrans);

/* (view, plane, index): The plane at index along the remaining axis. */
vsip_cmview_d *vsip_ctmatrixview_d(const vsip_ctview_d *, vsip_tmslice, vsip_index);
vsip_cmview_f *vsip_ctmatrixview_f(const vsip_ctview_f *, vsip_tmslice, vsip_index);
vsip_cmview_i *vsip_ctmatrixview_i(const vsip_ctview_i *, vsip_tmslice, vsip_index);
vsip_mview_bl *vsip_tmatrixview_bl(const vsip_tview_bl *, vsip_tmslice, vsip_index);
vsip_mview_d *vsip_tmatrixview_d(const vsip_tview_d *, vsip_tmslice, vsip_index);
vsip_mview_f *vsip_tmatrixview_f(const vsip_tview_f *, vsip_tmslice, vsip_index);
vsip_mview_i *vsip_tmatrixview_i(const vsip_tview_i *, vsip_tmslice, vsip_index);
vsip_mview_li *vsip_tmatrixview_li(const vsip_tview_li *, vsip_tmslice, vsip_index);
vsip_mview_si *vsip_tmatrixview_si(const vsip_tview_si *, vsip_tmslice, vsip_index);
vsip_mview_uc *vsip_tmatrixview_uc(const vsip_tview_uc *, vsip_tmslice, vsip_index);

/* (view, line, first, second): The line at first and second along the other two axes. */
vsip_cvview_d *vsip_ctvectview_d(const vsip_ctview_d *, vsip_tvslice, vsip_index, vsip_index);
vsip_cvview_f *vsip_ctvectview_f(const vsip_ctview_f *, vsip_tvslice, vsip_index, vsip_index);
vsip_cvview_i *vsip_ctvectview_i(const vsip_ctview_i *, vsip_tvslice, vsip_index, vsip_index);
vsip_vview_bl *vsip_tvectview_bl(const vsip_tview_bl *, vsip_tvslice, vsip_index, vsip_index);
vsip_vview_d *vsip_tvectview_d(const vsip_tview_d *, vsip_tvslice, vsip_index, vsip_index);
vsip_vview_f *vsip_tvectview_f(const vsip_tview_f *, vsip_tvslice, vsip_index, vsip_index);
vsip_vview_i *vsip_tvectview_i(const vsip_tview_i *, vsip_tvslice, vsip_index, vsip_index);
vsip_vview_li *vsip_tvectview_li(const vsip_tview_li *, vsip_tvslice, vsip_index, vsip_index);
vsip_vview_si *vsip_tvectview_si(const vsip_tview_si *, vsip_tvslice, vsip_index, vsip_index);
vsip_vview_uc *vsip_tvectview_uc(const vsip_tview_uc *, vsip_tvslice, vsip_index, vsip_index);

/* (view): The real or the imaginary parts, with the same offset and strides in a derived block.
   That block goes when the complex one is destroyed. */
vsip_mview_d *vsip_mimagview_d(const vsip_cmview_d *);
vsip_mview_f *vsip_mimagview_f(const vsip_cmview_f *);
vsip_mview_i *vsip_mimagview_i(const vsip_cmview_i *);
vsip_mview_d *vsip_mrealview_d(const vsip_cmview_d *);
vsip_mview_f *vsip_mrealview_f(const vsip_cmview_f *);
vsip_mview_i *vsip_mrealview_i(const vsip_cmview_i *);
vsip_tview_d *vsip_timagview_d(const vsip_ctview_d *);
vsip_tview_f *vsip_timagview_f(const vsip_ctview_f *);
vsip_tview_i *vsip_timagview_i(const vsip_ctview_i *);
vsip_tview_d *vsip_trealview_d(const vsip_ctview_d *);
vsip_tview_f *vsip_trealview_f(const vsip_ctview_f *);
vsip_tview_i *vsip_trealview_i(const vsip_ctview_i *);
vsip_vview_d *vsip_vimagview_d(const vsip_cvview_d *);
vsip_vview_f *vsip_vimagview_f(const vsip_cvview_f *);
vsip_vview_i *vsip_vimagview_i(const vsip_cvview_i *);
vsip_vview_d *vsip_vrealview_d(const vsip_cvview_d *);
vsip_vview_f *vsip_vrealview_f(const vsip_cvview_f *);
vsip_vview_i *vsip_vrealview_i(const vsip_cvview_i *);

/* ---- support: views ---- */

/* (length, hint): A dense view of a new block of zeros. NULL if there is no memory for it. */
vsip_cvview_d *vsip_cvcreate_d(vsip_length, vsip_memory_hint);
vsip_cvview_f *vsip_cvcreate_f(vsip_length, vsip_memory_hint);
vsip_cvview_i *vsip_cvcreate_i(vsip_length, vsip_memory_hint);
vsip_vview_bl *vsip_vcreate_bl(vsip_length, vsip_memory_hint);
vsip_vview_d *vsip_vcreate_d(vsip_length, vsip_memory_hint);
vsip_vview_f *vsip_vcreate_f(vsip_length, vsip_memory_hint);
vsip_vview_i *vsip_vcreate_i(vsip_length, vsip_memory_hint);
vsip_vview_li *vsip_vcreate_li(vsip_length, vsip_memory_hint);
vsip_vview_mi *vsip_vcreate_mi(vsip_length, vsip_memory_hint);
vsip_vview_si *vsip_vcreate_si(vsip_length, vsip_memory_hint);
vsip_vview_ti *vsip_vcreate_ti(vsip_length, vsip_memory_hint);
vsip_vview_uc *vsip_vcreate_uc(vsip_length, vsip_memory_hint);
vsip_vview_vi *vsip_vcreate_vi(vsip_length, vsip_memory_hint);

/* (rows, columns, major, hint): A dense view of a new block of zeros. NULL if there is no memory
   for it. */
vsip_cmview_d *vsip_cmcreate_d(vsip_length, vsip_length, vsip_major, vsip_memory_hint);
vsip_cmview_f *vsip_cmcreate_f(vsip_length, vsip_length, vsip_major, vsip_memory_hint);
vsip_cmview_i *vsip_cmcreate_i(vsip_length, vsip_length, vsip_major, vsip_memory_hint);
vsip_mview_bl *vsip_mcreate_bl(vsip_length, vsip_length, vsip_major, vsip_memory_hint);
vsip_mview_d *vsip_mcreate_d(vsip_length, vsip_length, vsip_major, vsip_memory_hint);
vsip_mview_f *vsip_mcreate_f(vsip_length, vsip_length, vsip_major, vsip_memory_hint);
vsip_mview_i *vsip_mcreate_i(vsip_length, vsip_length, vsip_major, vsip_memory_hint);
vsip_mview_li *vsip_mcreate_li(vsip_length, vsip_length, vsip_major, vsip_memory_hint);
vsip_mview_si *vsip_mcreate_si(vsip_length, vsip_length, vsip_major, vsip_memory_hint);
vsip_mview_uc *vsip_mcreate_uc(vsip_length, vsip_length, vsip_major, vsip_memory_hint);

/* (z, y, x, major, hint): A dense view of a new block of zeros. NULL if there is no memory for it.
   */
vsip_ctview_d *vsip_ctcreate_d(vsip_length, vsip_length, vsip_length, vsip_tmajor, vsip_memory_hint);
vsip_ctview_f *vsip_ctcreate_f(vsip_length, vsip_length, vsip_length, vsip_tmajor, vsip_memory_hint);
vsip_ctview_i *vsip_ctcreate_i(vsip_length, vsip_length, vsip_length, vsip_tmajor, vsip_memory_hint);
vsip_tview_bl *vsip_tcreate_bl(vsip_length, vsip_length, vsip_length, vsip_tmajor, vsip_memory_hint);
vsip_tview_d *vsip_tcreate_d(vsip_length, vsip_length, vsip_length, vsip_tmajor, vsip_memory_hint);
vsip_tview_f *vsip_tcreate_f(vsip_length, vsip_length, vsip_length, vsip_tmajor, vsip_memory_hint);
vsip_tview_i *vsip_tcreate_i(vsip_length, vsip_length, vsip_length, vsip_tmajor, vsip_memory_hint);
vsip_tview_li *vsip_tcreate_li(vsip_length, vsip_length, vsip_length, vsip_tmajor, vsip_memory_hint);
vsip_tview_si *vsip_tcreate_si(vsip_length, vsip_length, vsip_length, vsip_tmajor, vsip_memory_hint);
vsip_tview_uc *vsip_tcreate_uc(vsip_length, vsip_length, vsip_length, vsip_tmajor, vsip_memory_hint);

/* (block, offset, stride, length): A view whose element 0 is at offset. The stride may be negative
   or 0. */
vsip_cvview_d *vsip_cvbind_d(const vsip_cblock_d *, vsip_offset, vsip_stride, vsip_length);
vsip_cvview_f *vsip_cvbind_f(const vsip_cblock_f *, vsip_offset, vsip_stride, vsip_length);
vsip_cvview_i *vsip_cvbind_i(const vsip_cblock_i *, vsip_offset, vsip_stride, vsip_length);
vsip_vview_bl *vsip_vbind_bl(const vsip_block_bl *, vsip_offset, vsip_stride, vsip_length);
vsip_vview_d *vsip_vbind_d(const vsip_block_d *, vsip_offset, vsip_stride, vsip_length);
vsip_vview_f *vsip_vbind_f(const vsip_block_f *, vsip_offset, vsip_stride, vsip_length);
vsip_vview_i *vsip_vbind_i(const vsip_block_i *, vsip_offset, vsip_stride, vsip_length);
vsip_vview_li *vsip_vbind_li(const vsip_block_li *, vsip_offset, vsip_stride, vsip_length);
vsip_vview_mi *vsip_vbind_mi(const vsip_block_mi *, vsip_offset, vsip_stride, vsip_length);
vsip_vview_si *vsip_vbind_si(const vsip_block_si *, vsip_offset, vsip_stride, vsip_length);
vsip_vview_ti *vsip_vbind_ti(const vsip_block_ti *, vsip_offset, vsip_stride, vsip_length);
vsip_vview_uc *vsip_vbind_uc(const vsip_block_uc *, vsip_offset, vsip_stride, vsip_length);
vsip_vview_vi *vsip_vbind_vi(const vsip_block_vi *, vsip_offset, vsip_stride, vsip_length);

/* (block, offset, col_stride, col_length, row_stride, row_length): A view of col_length rows and
   row_length columns. row_stride is the step along a row. */
vsip_cmview_d *vsip_cmbind_d(const vsip_cblock_d *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_cmview_f *vsip_cmbind_f(const vsip_cblock_f *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_cmview_i *vsip_cmbind_i(const vsip_cblock_i *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_mview_bl *vsip_mbind_bl(const vsip_block_bl *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_mview_d *vsip_mbind_d(const vsip_block_d *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_mview_f *vsip_mbind_f(const vsip_block_f *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_mview_i *vsip_mbind_i(const vsip_block_i *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_mview_li *vsip_mbind_li(const vsip_block_li *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_mview_si *vsip_mbind_si(const vsip_block_si *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_mview_uc *vsip_mbind_uc(const vsip_block_uc *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length);

/* (block, offset, z_stride, z_length, y_stride, y_length, x_stride, x_length): A view whose first
   index is z. */
vsip_ctview_d *vsip_ctbind_d(const vsip_cblock_d *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_ctview_f *vsip_ctbind_f(const vsip_cblock_f *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_ctview_i *vsip_ctbind_i(const vsip_cblock_i *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_tview_bl *vsip_tbind_bl(const vsip_block_bl *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_tview_d *vsip_tbind_d(const vsip_block_d *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_tview_f *vsip_tbind_f(const vsip_block_f *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_tview_i *vsip_tbind_i(const vsip_block_i *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_tview_li *vsip_tbind_li(const vsip_block_li *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_tview_si *vsip_tbind_si(const vsip_block_si *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length, vsip_stride, vsip_length);
vsip_tview_uc *vsip_tbind_uc(const vsip_block_uc *, vsip_offset, vsip_stride, vsip_length, vsip_stride, vsip_length, vsip_stride, vsip_length);

/* (view): Another view of the same elements. */
vsip_cmview_d *vsip_cmcloneview_d(const vsip_cmview_d *);
vsip_cmview_f *vsip_cmcloneview_f(const vsip_cmview_f *);
vsip_cmview_i *vsip_cmcloneview_i(const vsip_cmview_i *);
vsip_ctview_d *vsip_ctcloneview_d(const vsip_ctview_d *);
vsip_ctview_f *vsip_ctcloneview_f(const vsip_ctview_f *);
vsip_ctview_i *vsip_ctcloneview_i(const vsip_ctview_i *);
vsip_cvview_d *vsip_cvcloneview_d(const vsip_cvview_d *);
vsip_cvview_f *vsip_cvcloneview_f(const vsip_cvview_f *);
vsip_cvview_i *vsip_cvcloneview_i(const vsip_cvview_i *);
vsip_mview_bl *vsip_mcloneview_bl(const vsip_mview_bl *);
vsip_mview_d *vsip_mcloneview_d(const vsip_mview_d *);
vsip_mview_f *vsip_mcloneview_f(const vsip_mview_f *);
vsip_mview_i *vsip_mcloneview_i(const vsip_mview_i *);
vsip_mview_li *vsip_mcloneview_li(const vsip_mview_li *);
vsip_mview_si *vsip_mcloneview_si(const vsip_mview_si *);
vsip_mview_uc *vsip_mcloneview_uc(const vsip_mview_uc *);
vsip_tview_bl *vsip_tcloneview_bl(const vsip_tview_bl *);
vsip_tview_d *vsip_tcloneview_d(const vsip_tview_d *);
vsip_tview_f *vsip_tcloneview_f(const vsip_tview_f *);
vsip_tview_i *vsip_tcloneview_i(const vsip_tview_i *);
vsip_tview_li *vsip_tcloneview_li(const vsip_tview_li *);
vsip_tview_si *vsip_tcloneview_si(const vsip_tview_si *);
vsip_tview_uc *vsip_tcloneview_uc(const vsip_tview_uc *);
vsip_vview_bl *vsip_vcloneview_bl(const vsip_vview_bl *);
vsip_vview_d *vsip_vcloneview_d(const vsip_vview_d *);
vsip_vview_f *vsip_vcloneview_f(const vsip_vview_f *);
vsip_vview_i *vsip_vcloneview_i(const vsip_vview_i *);
vsip_vview_li *vsip_vcloneview_li(const vsip_vview_li *);
vsip_vview_mi *vsip_vcloneview_mi(const vsip_vview_mi *);
vsip_vview_si *vsip_vcloneview_si(const vsip_vview_si *);
vsip_vview_ti *vsip_vcloneview_ti(const vsip_vview_ti *);
vsip_vview_uc *vsip_vcloneview_uc(const vsip_vview_uc *);
vsip_vview_vi *vsip_vcloneview_vi(const vsip_vview_vi *);

/* (view): Frees a view, and returns its block. NULL is allowed. */
vsip_cblock_d *vsip_cmdestroy_d(vsip_cmview_d *);
vsip_cblock_f *vsip_cmdestroy_f(vsip_cmview_f *);
vsip_cblock_i *vsip_cmdestroy_i(vsip_cmview_i *);
vsip_cblock_d *vsip_ctdestroy_d(vsip_ctview_d *);
vsip_cblock_f *vsip_ctdestroy_f(vsip_ctview_f *);
vsip_cblock_i *vsip_ctdestroy_i(vsip_ctview_i *);
vsip_cblock_d *vsip_cvdestroy_d(vsip_cvview_d *);
vsip_cblock_f *vsip_cvdestroy_f(vsip_cvview_f *);
vsip_cblock_i *vsip_cvdestroy_i(vsip_cvview_i *);
vsip_block_bl *vsip_mdestroy_bl(vsip_mview_bl *);
vsip_block_d *vsip_mdestroy_d(vsip_mview_d *);
vsip_block_f *vsip_mdestroy_f(vsip_mview_f *);
vsip_block_i *vsip_mdestroy_i(vsip_mview_i *);
vsip_block_li *vsip_mdestroy_li(vsip_mview_li *);
vsip_block_si *vsip_mdestroy_si(vsip_mview_si *);
vsip_block_uc *vsip_mdestroy_uc(vsip_mview_uc *);
vsip_block_bl *vsip_tdestroy_bl(vsip_tview_bl *);
vsip_block_d *vsip_tdestroy_d(vsip_tview_d *);
vsip_block_f *vsip_tdestroy_f(vsip_tview_f *);
vsip_block_i *vsip_tdestroy_i(vsip_tview_i *);
vsip_block_li *vsip_tdestroy_li(vsip_tview_li *);
vsip_block_si *vsip_tdestroy_si(vsip_tview_si *);
vsip_block_uc *vsip_tdestroy_uc(vsip_tview_uc *);
vsip_block_bl *vsip_vdestroy_bl(vsip_vview_bl *);
vsip_block_d *vsip_vdestroy_d(vsip_vview_d *);
vsip_block_f *vsip_vdestroy_f(vsip_vview_f *);
vsip_block_i *vsip_vdestroy_i(vsip_vview_i *);
vsip_block_li *vsip_vdestroy_li(vsip_vview_li *);
vsip_block_mi *vsip_vdestroy_mi(vsip_vview_mi *);
vsip_block_si *vsip_vdestroy_si(vsip_vview_si *);
vsip_block_ti *vsip_vdestroy_ti(vsip_vview_ti *);
vsip_block_uc *vsip_vdestroy_uc(vsip_vview_uc *);
vsip_block_vi *vsip_vdestroy_vi(vsip_vview_vi *);

/* (view): Frees a view and its block. NULL is allowed. */
void vsip_cmalldestroy_d(vsip_cmview_d *);
void vsip_cmalldestroy_f(vsip_cmview_f *);
void vsip_cmalldestroy_i(vsip_cmview_i *);
void vsip_ctalldestroy_d(vsip_ctview_d *);
void vsip_ctalldestroy_f(vsip_ctview_f *);
void vsip_ctalldestroy_i(vsip_ctview_i *);
void vsip_cvalldestroy_d(vsip_cvview_d *);
void vsip_cvalldestroy_f(vsip_cvview_f *);
void vsip_cvalldestroy_i(vsip_cvview_i *);
void vsip_malldestroy_bl(vsip_mview_bl *);
void vsip_malldestroy_d(vsip_mview_d *);
void vsip_malldestroy_f(vsip_mview_f *);
void vsip_malldestroy_i(vsip_mview_i *);
void vsip_malldestroy_li(vsip_mview_li *);
void vsip_malldestroy_si(vsip_mview_si *);
void vsip_malldestroy_uc(vsip_mview_uc *);
void vsip_talldestroy_bl(vsip_tview_bl *);
void vsip_talldestroy_d(vsip_tview_d *);
void vsip_talldestroy_f(vsip_tview_f *);
void vsip_talldestroy_i(vsip_tview_i *);
void vsip_talldestroy_li(vsip_tview_li *);
void vsip_talldestroy_si(vsip_tview_si *);
void vsip_talldestroy_uc(vsip_tview_uc *);
void vsip_valldestroy_bl(vsip_vview_bl *);
void vsip_valldestroy_d(vsip_vview_d *);
void vsip_valldestroy_f(vsip_vview_f *);
void vsip_valldestroy_i(vsip_vview_i *);
void vsip_valldestroy_li(vsip_vview_li *);
void vsip_valldestroy_mi(vsip_vview_mi *);
void vsip_valldestroy_si(vsip_vview_si *);
void vsip_valldestroy_ti(vsip_vview_ti *);
void vsip_valldestroy_uc(vsip_vview_uc *);
void vsip_valldestroy_vi(vsip_vview_vi *);

#ifdef __cplusplus
}
#endif

#endif
