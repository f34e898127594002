//! Memory that is shared with other CUDA code.

use std::sync::Arc;

use vsip::interop::cudarc::driver::{CudaContext, CudaStream, DevicePtr};
use vsip::interop::survey;
use vsip::prelude::*;

use crate::{Outcome, assert_refused};

/// Large enough that the work on one stream is still running when the other's is queued.
const LEN: usize = 1 << 26;

fn gpu_and_stream() -> (Device, Arc<CudaStream>) {
    (Device::builder("cuda").open().unwrap(), CudaContext::new(0).unwrap().new_stream().unwrap())
}

/// Queues some milliseconds of work.
fn keep_busy(stream: &Arc<CudaStream>) {
    let mut ballast = stream.alloc_zeros::<u8>(1 << 30).unwrap();
    (0..20).for_each(|_| stream.memset_zeros(&mut ballast).unwrap());
}

/// Each element is `value`, after some milliseconds.
fn slow(device: &Device, value: u32) -> Vector<u32> {
    let start = device.scope(|| Vector::full(LEN, value));
    (0..20).fold(start, |x, _| (x ^ 0).evaluated().unwrap())
}

#[test]
#[ignore = "needs a GPU"]
fn on_a_gpu_a_cudarc_buffer_comes_in_with_no_copy_and_in_order() -> Outcome {
    let (device, stream) = gpu_and_stream();
    let sevens = stream.clone_htod(&vec![7_u32; LEN]).unwrap();
    // The first round compiles, which would hide a missing wait.
    for _ in 0..2 {
        let mut slice = stream.alloc_zeros::<u32>(LEN).unwrap();
        keep_busy(&stream);
        stream.memcpy_dtod(&sevens, &mut slice).unwrap();
        let (address, before) = (slice.device_ptr(&stream).0, device.stats().buffers);
        let x = Matrix::from_cuda_slice(&device, (2, LEN / 2), slice)?;
        assert_eq!(x.with_cuda_view(&stream, |view| view.device_ptr(&stream).0)?, address);
        assert_eq!(device.stats().buffers, before);

        // The buffer is freed, and its memory used again, while our stream has yet to read it.
        let (_delay, least) = (slow(&device, 0), x.min().evaluated()?);
        drop(x);
        let _reused = stream.alloc_zeros::<u32>(LEN).unwrap();
        assert_eq!(least.get()?, 7);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn on_a_gpu_a_loan_follows_our_work_and_our_work_follows_the_loan() -> Outcome {
    let (device, stream) = gpu_and_stream();
    let mut copy = stream.alloc_zeros::<u32>(LEN).unwrap();
    let other = stream.context().new_stream().unwrap();
    for value in [5, 6] {
        let mut x = slow(&device, value - 1) + 1;
        // cudarc lets a view be used on any stream.
        x.with_cuda_view(&other, |view| stream.memcpy_dtod(&view, &mut copy).unwrap())?;
        assert!(stream.clone_dtoh(&copy).unwrap().iter().all(|&element| element == value));

        let earlier = &x * 2;
        x.with_cuda_view_mut(&stream, |mut view| {
            keep_busy(&stream);
            stream.memset_zeros(&mut view).unwrap();
        })?;
        assert_eq!((x.max().get()?, earlier.min().get()?), (0, 2 * value));
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn on_a_gpu_a_raw_pointer_is_checked_never_written_and_released() -> Outcome {
    let (device, stream) = gpu_and_stream();
    let slice = Arc::new(stream.clone_htod(&[1.0_f32, 2.0, 3.0, 4.0]).unwrap());
    let (pointer, raw) = (slice.device_ptr(&stream).0, stream.cu_stream().cast());
    // SAFETY: the owner keeps the memory, nothing writes it, and the bad pointers are refused unread.
    let adopt = |pointer: u64, len: usize| unsafe {
        Vector::<f32>::from_device_pointer(&device, len, pointer, raw, slice.clone())
    };
    assert_refused(adopt(pointer + 2, 1), "not aligned");
    assert_refused(adopt(pointer, 1 << 40), "its allocation has");
    assert_refused(adopt(&raw const pointer as u64, 1), "is not in the memory of cuda:0");

    let mut x = adopt(pointer + 4, 3)?;
    assert_eq!((x.to_vec()?, Arc::strong_count(&slice)), (vec![2.0, 3.0, 4.0], 2));
    x.set(0, 9.0);
    assert_eq!((x.to_vec()?, Arc::strong_count(&slice)), (vec![9.0, 3.0, 4.0], 1));
    assert_eq!(stream.clone_dtoh(&*slice).unwrap(), [1.0, 2.0, 3.0, 4.0]);
    assert_refused(
        Vector::from_cuda_slice(&device, 5, Arc::into_inner(slice).unwrap()),
        "4 elements",
    );
    Ok(())
}

#[test]
fn the_cpu_has_no_device_memory() {
    let x = Device::cpu().scope(|| Vector::from([1]));
    // SAFETY: it is refused before the stream or the memory is used.
    assert_refused(
        unsafe { x.with_device_pointer(std::ptr::null_mut(), drop) },
        "cpu is not a CUDA device",
    );
}

#[test]
fn a_survey_finds_each_part_or_says_what_to_install() {
    let parts = survey();
    for name in ["driver", "NVRTC", "cuBLAS", "cuSOLVER"] {
        let found = &parts.iter().find(|part| part.name == name).unwrap().found;
        assert!(
            found.as_ref().err().is_none_or(|error| error.to_string().contains("Install")),
            "{found:?}"
        );
    }
    let is_usable = |name: &str| parts.iter().any(|part| part.name == name && part.found.is_ok());
    assert_eq!(is_usable("cuda:0") && is_usable("NVRTC"), Device::cuda(0).is_ok());
}
