//! Arrays are values, and a write costs the part written.

use vsip::prelude::*;

use crate::{Outcome, alone};

#[test]
fn a_write_changes_no_clone_view_or_pending_expression() -> Outcome {
    for len in [2, 5000] {
        let mut a = Vector::ramp(1_i32, 1, len).evaluated()?;
        let (clone, view, scaled, total) = (a.clone(), a.slice(s![..2]), &a * 10, a.sum());
        a.set(0, 7);
        a.assign_slice(s![1..2], Vector::from([8]));
        assert_eq!(a.slice(s![..2]).to_vec()?, [7, 8]);
        assert_eq!((clone.get(0)?, view.to_vec()?, scaled.get(1)?), (1, vec![1, 2], 20));
        assert_eq!(total.get()? as usize, len * (len + 1) / 2);
    }
    let mut a = Vector::from([1, 2]);
    let b = &a * 10;
    a.assign(Vector::from([7, 8]));
    assert_eq!((a.to_vec()?, b.to_vec()?), (vec![7, 8], vec![10, 20]));
    Ok(())
}

#[test]
fn an_overlapping_right_side_is_computed_first() -> Outcome {
    let mut small = Matrix::from([[1, 2], [3, 4]]);
    small += small.t();
    assert_eq!(small, Matrix::from([[2, 5], [5, 8]]));

    let n = 1024;
    let symmetric = Matrix::from_shape_fn((n, n), |(i, j)| (i + j) * (n + 1))?;
    let mut m = Matrix::from_shape_fn((n, n), |(i, j)| i * n + j)?;
    let mut part = m.clone();
    m += m.t();
    assert_eq!(m, symmetric);
    part.assign_slice(s![1.., ..], (&part + part.t()).slice(s![1.., ..]));
    assert_eq!(part.slice(s![1.., ..]), symmetric.slice(s![1.., ..]));

    let mut v = Vector::ramp(0, 1, 100_000).evaluated()?;
    v.assign_slice(s![1..], v.slice(s![..-1]));
    assert_eq!(v.slice(s![1..]), Vector::ramp(0, 1, 99_999));
    v.assign_slice(s![..;-1], v.clone());
    assert_eq!((v.get(0)?, v.get(99_999)?), (99_998, 0));
    Ok(())
}

#[test]
fn values_broadcast_into_the_part() -> Outcome {
    let mut m = Matrix::<Complex<f32>>::zeros((2, 3));
    m.assign_slice(s![.., ..;2], Vector::from([1.0_f32, 2.0]));
    m.assign_slice(s![1, 1..], Complex::I);
    m.set((0, 1), m.sum());
    let (one, j) = (Complex::ONE, Complex::I);
    assert_eq!(m.to_vec()?, [one, 4.0 * one + 2.0 * j, 2.0 * one, one, j, j]);
    Ok(())
}

/// The matrix fits the limit once but not twice, so a single copy would fail the test.
fn recurrence(step: impl Fn(&mut Matrix<u32>, usize)) -> Outcome {
    alone(|device| {
        let (rows, columns) = (10_000, 256);
        device.set_memory_limit(Some(rows * columns * 4 * 3 / 2));
        let mut m = Matrix::ones((rows, columns));
        (1..rows).for_each(|row| step(&mut m, row));
        let expected: Vec<u32> = (0..rows as u32).map(|row| 3_u32.wrapping_pow(row)).collect();
        assert_eq!(m.column(columns - 1).to_vec()?, expected);
        let stats = device.stats();
        assert!(stats.launches <= 3 * rows as u64 + 2 && stats.plans < 10, "{stats:?}");
        Ok(())
    })
}

#[test]
fn row_writes_never_copy_the_matrix() -> Outcome {
    recurrence(|m, row| m.assign_slice(s![row, ..], m.row(row - 1) * 3))
}

#[test]
fn row_writes_never_copy_the_matrix_for_a_live_view() -> Outcome {
    recurrence(|m, row| {
        let previous = m.row(row - 1);
        m.assign_slice(s![row, ..], &previous * 3);
        assert_eq!(previous.len(), 256);
    })
}

#[test]
fn row_writes_never_copy_the_matrix_for_a_temporary_of_its_size() -> Outcome {
    recurrence(|m, row| m.assign_slice(s![row, ..], m.t().column(row - 1) * 3))
}

#[test]
fn row_writes_beside_a_large_live_slice_cost_a_row() -> Outcome {
    // The slice has the row that is written, and is alive until the array has been read.
    alone(|device| {
        let (rows, columns) = (2000, 256);
        let mut m = Matrix::<u32>::ones((rows, columns)).evaluated()?;
        for row in 1..rows {
            let rest = m.slice(s![1.., ..]);
            m.row_mut(row).assign(rest.row(row.saturating_sub(2)) + 1);
            assert_eq!(m.get((row, 7))?, row as u32 + 1);
        }
        assert!(device.stats().peak_bytes < rows * columns * 4 * 5 / 4, "{:?}", device.stats());
        Ok(())
    })?;
    // The slice grows with the rows, so storing it each time would move the matrix 250 times.
    alone(|device| {
        let (rows, columns) = (2000, 256);
        let mut m = Matrix::<u32>::ones((rows, columns)).evaluated()?;
        for row in 1..rows {
            let above = m.slice(s![..row, ..]);
            m.row_mut(row).assign(above.row(row - 1) + 1);
        }
        assert_eq!(m.column(7), Vector::ramp(1, 1, rows));
        let stats = device.stats();
        assert!(stats.peak_bytes < rows * columns * 4 * 5 / 4 && stats.plans < 100, "{stats:?}");
        Ok(())
    })
}

#[test]
fn a_large_slice_keeps_its_value_through_writes_in_place() -> Outcome {
    for writes in 1..4 {
        let original = Matrix::from_shape_fn((100, 50), |(i, j)| 50 * i + j)?;
        let mut m = (&original + 0).evaluated()?;
        let (rest, transposed) = (m.slice(s![1.., ..]), m.t());
        for row in 1..=writes {
            m.row_mut(row).assign(0);
            assert_eq!(m.get((row, 3))?, 0);
        }
        assert_eq!((rest, transposed), (original.slice(s![1.., ..]), original.t()));
        assert_eq!(m.sum().get()?, (0..5000).filter(|k| !(1..=writes).contains(&(k / 50))).sum());
    }
    Ok(())
}

#[test]
fn a_borrowed_part_writes_through_to_its_array() -> Outcome {
    recurrence(|m, row| {
        let factor = m.row(row - 1) * 3;
        let mut part = m.row_mut(row);
        part *= factor;
    })?;
    let mut m = Matrix::from([[1, 2], [3, 4]]).t();
    m.diagonal_mut().assign(0);
    let mut column = m.column_mut(1);
    let before = column.to_array();
    column <<= 1;
    assert_eq!((m.to_vec()?, before.to_vec()?), (vec![0, 6, 2, 0], vec![3, 0]));
    Ok(())
}

#[test]
fn writes_that_waited_for_memory_are_made_in_place() -> Outcome {
    alone(|device| {
        device.set_memory_limit(Some(0));
        let mut m = Matrix::<u32>::ones((1000, 256));
        (1..1000).for_each(|row| m.assign_slice(s![row, ..], m.row(row - 1) + 1));
        device.set_memory_limit(Some(1000 * 256 * 4 * 3 / 2));
        assert_eq!(m.column(7), Vector::ramp(1, 1, 1000));
        Ok(())
    })
}

#[test]
fn a_large_reader_costs_one_copy_and_a_small_one_none() -> Outcome {
    alone(|device| {
        let mut a = Vector::ramp(0_u32, 1, 1 << 20).evaluated()?;
        let small = (&a * 2).slice(s![..10]);
        a.set(1, 9);
        assert!(device.stats().peak_bytes < 5 << 20);

        let (large, launches) = (&a * 2, device.stats().launches);
        (0..10).for_each(|place| a.set(place, 0));
        assert_eq!(device.stats().launches, launches + 11);
        assert_eq!((small.get(1)?, large.get(1)?, a.get(1)?), (2, 18, 0));
        Ok(())
    })
}

#[test]
fn the_last_of_equal_places_wins_and_a_rule_drops_those_outside() -> Outcome {
    let mut v = Vector::<u32>::zeros(100);
    v.scatter_with(
        Axis(0),
        &(Vector::ramp(0_i32, 1, 1_000_000) % 102 - 1),
        Vector::ramp(0, 1, 1_000_000),
        Pad::Constant(0),
    );
    let last = |place: u32| (0..1_000_000).rfind(|k| k % 102 == place + 1).unwrap();
    assert_eq!(v.to_vec()?, (0..100).map(last).collect::<Vec<_>>());

    let mut m = Matrix::from([[1, 2, 3], [4, 5, 6]]);
    m.scatter(Axis(1), &Vector::from([2_usize, 0]), m.slice(s![.., ..2]));
    assert_eq!(m.to_vec()?, [2, 2, 1, 5, 5, 4]);
    let error = m.checked_scatter(Axis(0), &Vector::from([0_u8, 2]), 0).unwrap_err();
    assert_eq!(error.to_string(), "index 2, at position 1, is outside axis 0 of shape [2, 3]");
    m.checked_scatter(Axis(0), &Vector::from([1_u8]), 0)?;
    assert_eq!(m.to_vec()?, [2, 2, 1, 0, 0, 0]);
    Ok(())
}

#[test]
fn a_write_to_a_filters_coefficients_is_refused() -> Outcome {
    use vsip::signal::{Iir, Resampler};

    let taps = Vector::from([1.0_f32, 2.0]);
    let (fir, resampler) = (Fir::new(&taps)?, Resampler::new(&taps, 2, 1)?);
    let iir = Iir::new(&Matrix::from([[1.0_f64, 0.0, 0.0, 1.0, 0.0, 0.0]]))?;
    assert!(fir.taps().try_assign(0.0).is_err());
    assert!(resampler.taps().try_set(0, 0.0).is_err());
    assert!(iir.sections().try_assign(0.0).is_err());

    let mut own = fir.taps().to_owned();
    own.set(0, 5.0);
    assert_eq!((own.to_vec()?, fir.taps().to_vec()?), (vec![5.0, 2.0], vec![1.0, 2.0]));
    Ok(())
}

#[test]
fn a_write_to_a_view_is_refused_by_name() -> Outcome {
    let (m, z) = (Matrix::<f32>::zeros((2, 2)), Vector::<Complex<f32>>::zeros(2));
    let outcomes = [
        m.row(0).try_assign(1.0),
        m.column(0).try_add_assign(1.0),
        m.slice(s![1, ..]).try_set(0, 3.0),
        m.slice(s![.., ..]).try_assign_slice(s![0, ..], 3.0),
        m.t().try_slice_mut(s![0, ..]).map(drop),
        m.flatten().try_scatter(Axis(0), &Vector::from([0]), 5.0),
        m.diagonal().checked_scatter(Axis(0), &Vector::from([0]), 5.0),
        m.reshape(4).into_dyn().try_assign_strided(0, &[1], Vector::ones(1)),
        m.t().row(0).evaluated()?.try_assign(1.0),
        m.strided(0, 2, &[1]).try_assign(1.0),
        m.as_complex().try_assign(1.0),
        z.re().try_assign(1.0),
        z.im().try_assign(1.0),
        z.as_interleaved().try_assign(1.0),
        m.row(0).as_slice_mut().map(drop),
    ];
    for (number, outcome) in outcomes.into_iter().enumerate() {
        let message = outcome.expect_err(&format!("write {number} vanished")).to_string();
        assert!(message.contains("`row_mut`") && message.contains("`to_owned()`"), "{message}");
    }
    // The transpose has gone, but the matrix has not.
    let mut row = m.t().row(0);
    assert!(row.try_assign(1.0).is_err());
    Ok(())
}

#[test]
fn a_view_may_be_written_once_it_is_owned_or_its_base_has_gone() -> Outcome {
    let mut m = Vector::ramp(0, 1, 4).reshape((2, 2));
    assert!(m.row(0).try_assign(9).is_err());
    let (mut owned, mut cloned, live) = (m.row(0).to_owned(), m.row(0).clone(), m.row(1));
    owned.set(0, 7);
    cloned += 10;
    m.row_mut(1).assign(&live + 1);
    m = m.t();
    m.set((0, 0), 5);
    assert_eq!((owned.to_vec()?, cloned.to_vec()?), (vec![7, 1], vec![10, 11]));
    assert_eq!((m.to_vec()?, live.to_vec()?), (vec![5, 3, 1, 4], vec![2, 3]));
    Ok(())
}
