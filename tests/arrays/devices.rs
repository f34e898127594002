//! Choosing devices, and moving arrays between them.

use std::process::Command;

use vsip::ErrorKind;
use vsip::prelude::*;

use crate::{Outcome, alone};

#[test]
fn arrays_move_between_devices_and_do_not_mix_across_them() -> Outcome {
    alone(|device| {
        let (here, cpu) = (Vector::from([1, 2]) * 2, Device::cpu());
        let mut there = here.to_device(&cpu) + 1;
        assert_eq!((here.device(), there.device()), (device.clone(), cpu));
        let error = here.try_add(&there).unwrap_err();
        assert!(
            error.kind() == ErrorKind::DeviceMismatch && error.to_string().contains("to_device")
        );

        let (sum, doubled) = (there.to_device(device) + &here, &there * 2);
        there.set(0, 0);
        vsip::eval(&[&sum, &doubled])?;
        assert_eq!((sum.to_vec()?, doubled.to_vec()?), (vec![5, 9], vec![6, 10]));
        Ok(())
    })
}

#[test]
fn moving_back_and_forth_builds_no_endless_chain() -> Outcome {
    crate::on_a_small_stack(|| {
        alone(|device| {
            let mut x = Vector::from([0]);
            for _ in 0..2000 {
                x = (x.to_device(&Device::cpu()) + 1).to_device(device);
            }
            assert_eq!(x.to_vec()?, [2000]);
            Ok(())
        })
    })
}

#[test]
fn a_scope_ends_even_in_a_panic() -> Outcome {
    let (before, own) = (Device::default(), Device::builder("cpu").open()?);
    let run = std::panic::AssertUnwindSafe(|| own.scope(|| assert_ne!(Device::default(), own)));
    assert!(std::panic::catch_unwind(run).is_err());
    assert_eq!(Device::default(), before);
    Ok(())
}

#[test]
fn a_missing_device_is_an_error_and_auto_says_why() {
    assert_eq!(Device::cuda(999).unwrap_err().kind(), ErrorKind::Unavailable);
    assert_eq!(Device::named(" CPU ").unwrap(), Device::cpu());
    assert!(Device::named("gpu").unwrap_err().to_string().contains("auto, cpu, cuda and cuda:N"));
    match Device::cuda(0) {
        Ok(gpu) => assert!(Device::auto() == gpu && Device::auto_reason().contains("cuda:0")),
        Err(why) => {
            assert!(Device::auto().is_cpu() && Device::auto_reason().contains(&why.to_string()))
        }
    }
}

/// Runs this test program again with other variables, to evaluate one sum there.
#[test]
fn the_environment_picks_the_default_device() {
    const CHILD: &str = "VSIP_TEST_CHILD";
    if std::env::var_os(CHILD).is_some() {
        let sum = (Vector::from([1, 2]) + 1).to_vec();
        println!(
            "outcome: {} {sum:?} {:?}",
            Device::default().name(),
            Device::try_default().is_ok()
        );
        Device::cpu().make_default();
        return assert_eq!(std::thread::spawn(Device::default).join().unwrap(), Device::cpu());
    }
    let outcome = |variable: &str, value: &str| {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["the_environment_picks_the_default_device", "--nocapture"]);
        let output = child.env(CHILD, "1").env(variable, value).output().unwrap();
        assert!(output.status.success());
        let text = String::from_utf8(output.stdout).unwrap();
        text.split("outcome: ").nth(1).unwrap().lines().next().unwrap().to_owned()
    };
    assert_eq!(outcome("VSIP_DEVICE", "cpu"), "cpu Ok([2, 3]) true");
    assert_eq!(outcome("VSIP_DEVICE", ""), format!("{} Ok([2, 3]) true", Device::auto().name()));
    let missing = outcome("VSIP_DEVICE", "cuda:999");
    assert!(
        missing.starts_with("cuda:999 Err(VSIP_DEVICE=cuda:999: ") && missing.ends_with("false"),
        "{missing}"
    );
    assert!(outcome("VSIP_DEVICE", "tpu").contains("\"tpu\" is not a device"));
    assert!(outcome("VSIP_POOLING", "maybe").contains("must be on or off"));
}
