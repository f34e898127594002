//! Pictures with blocks that have no motion, tables over long clips, and a block search's matches.

use vsip::Result;
use vsip::prelude::*;
use vsip_video::h264::tables::{Compensator, MotionTable};
use vsip_video::h264::{BlockMatch, Gaps, MatchField, Motion, MotionField, Partition};
use vsip_video::{Chroma, Format, Frame};

use crate::draw::{self, Draw, KINDS, MOTION_HEADER, Picture, split};
use crate::prediction::{Rig, assert_samples};
use crate::{assert_fails, standard};

fn frame(format: Format, samples: &[u8]) -> Result<Frame<u8>> {
    Frame::from_samples(format, Vector::from(samples))
}

#[test]
fn gaps_show_the_background_unweighted() -> Result<()> {
    let mut rig = Rig::new(3, (80, 48), 3)?;
    let (format, background) = (rig.draw.format, rig.draw.reference());
    for (kind, share) in KINDS.into_iter().cycle().zip([0.0, 0.1, 0.5, 0.5, 0.9, 1.0]) {
        let mut picture = rig.draw.picture(kind);
        let (gone, kept) = picture.partitions.iter().partition(|_| rig.draw.rng.f64() < share);
        picture.partitions = kept;
        let expected =
            standard::predict_over(format, &rig.references, &picture, background.clone());
        // Some gaps are partitions with no reference.
        let gone: Vec<Partition> = gone;
        picture
            .partitions
            .extend(gone.iter().step_by(2).map(|&it| Partition { motion: [None; 2], ..it }));
        let (field, weights) =
            (MotionField::with_gaps(format, &picture.partitions)?, picture.weights());
        // The background starts at an odd address.
        let padded = Vector::from([&[0], &background[..]].concat()).evaluated()?;
        let behind = Frame::from_samples(format, padded.slice(s![1..]))?;
        let found = rig.predictor.predict_over(&field, weights.as_ref(), &behind)?;
        assert_samples(&found, &expected)?;
        assert_eq!(rig.predictor.predict(&field, None).is_ok(), gone.is_empty());
    }
    let other = frame(Format::new(2, 2, Chroma::Mono), &[0; 4])?;
    let field = MotionField::with_gaps(format, &[])?;
    assert_fails(
        rig.predictor.predict_over(&field, None, &other),
        "2 x 2 8-bit mono does not belong",
    );
    Ok(())
}

#[test]
fn a_table_may_refer_to_any_frames_of_a_long_clip() -> Result<()> {
    let format = Format::new(32, 16, Chroma::Yuv420);
    let mut draw = Draw::new(5, format, 50);
    let clip: Vec<Vec<u8>> = (0..50).map(|_| draw.reference()).collect();
    let pictures: Vec<Picture> =
        KINDS.iter().cycle().take(24).map(|kind| draw.picture(kind)).collect();
    let (motion, weights) = draw::tables(&pictures);
    let table = MotionTable::read(motion.as_bytes())?;
    table.check(format, 50, Gaps::Refused)?;
    let frames = || clip.iter().map(|samples| frame(format, samples));
    let mut compensator = Compensator::new(&table, format, frames(), 50)?;
    compensator.read_weights(weights.as_bytes())?;
    for picture in &pictures {
        assert_samples(&compensator.predict(None)?, &standard::predict(format, &clip, picture))?;
    }
    let mut short = Compensator::new(&table, format, frames().take(2), 50)?;
    assert_fails(short.predict(None), "but there are only 2 frames");

    let rows: String =
        (0..17).map(|k| format!("0,{},{},4,4,{k},0,0,,,\n", k % 8 * 4, k / 8 * 4)).collect();
    let table = MotionTable::read(format!("{MOTION_HEADER}{rows}").as_bytes())?;
    assert_fails(
        table.check(format, 50, Gaps::Allowed),
        "row 18: frame 0 has more than 16 references",
    );
    Ok(())
}

#[test]
fn matches_of_any_even_size_are_the_standard_s_prediction() -> Result<()> {
    let format = Format::new(60, 36, Chroma::Yuv420);
    let mut draw = Draw::new(1, format, 1);
    let (reference, background) = (draw.reference(), draw.reference());
    for (shape, reach) in [((4, 4), 3), ((10, 6), 40), ((30, 18), 8000), ((2, 36), 9)] {
        let mut partitions =
            split(Partition { x: 0, y: 0, width: 60, height: 36, motion: [None; 2] }, shape);
        partitions.retain(|_| reach == 3 || draw.rng.u8(..5) > 0);
        let mut matches = Vec::new();
        for Partition { x, y, width, height, motion } in &mut partitions {
            let [dx, dy] = [(); 2].map(|()| draw.rng.i16(-reach..=reach));
            motion[0] = Some(Motion { reference: 0, x: 4 * dx, y: 4 * dy });
            matches.push(BlockMatch { x: *x, y: *y, width: *width, height: *height, dx, dy });
        }
        let (picture, references) = (Picture { partitions, weights: None }, [reference.clone()]);
        let expected = standard::predict_over(format, &references, &picture, background.clone());
        let field = MatchField::new(format, &matches)?;
        let found =
            field.predict(&frame(format, &reference)?, Some(&frame(format, &background)?))?;
        assert_samples(&found, &expected)?;
    }
    Ok(())
}

#[test]
fn matches_move_deep_samples_and_opacity_at_odd_sizes() -> Result<()> {
    let mut format = Format::new(5, 1, Chroma::Yuv411);
    (format.depth, format.has_alpha) = (16, true);
    let samples = [1_u16, 2, 3, 4, 65535, 65535, 65531, 0, 400, 10, 20, 30, 40, 50];
    let block = |x, width, dx| BlockMatch { x, y: 0, width, height: 1, dx, dy: -7 };
    let field = MatchField::new(format, &[block(3, 2, -2), block(0, 3, 1)])?;
    let found = field.predict(&Frame::from_samples(format, samples.into())?, None)?;
    assert_eq!(
        found.samples()?.to_vec()?,
        [2, 3, 4, 2, 3, 65534, 65533, 100, 200, 20, 30, 40, 20, 30]
    );
    Ok(())
}

#[test]
fn a_fault_in_the_matches_names_its_row() {
    let check = |rows: &str| {
        let table = MotionTable::read(
            format!("frame,x,y,w,h,dx,dy,sad\n1,0,0,5,7,1,1,9\n{rows}").as_bytes(),
        )?;
        table.check(Format::new(9, 7, Chroma::Mono), 0, Gaps::Refused)
    };
    assert!(check("1,5,0,4,7,0,0,0").is_ok());
    for (rows, cause) in [
        ("1,5,0,4,3,0,0,0", "frame 1: there is a gap at (5, 3)"),
        ("1,4,2,4,3,0,0,0", "row 3 (4 x 3 at (4, 2)) overlaps row 2 (5 x 7 at (0, 0))"),
        ("1,5,0,5,7,0,0,0", "row 3 (5 x 7 at (5, 0)) is not within the 9 x 7 picture"),
        ("1,5,0,0,7,0,0,0", "is not within"),
        ("0,5,0,4,7,0,0,0", "row 3: frame must be from 1"),
        ("1,5,0,4,7,0.5,0,0", "not a whole number"),
        ("1,5,0,4,7,0,0,0\n3,0,0,9,7,0,0,0", "row 4 is of frame 3, but frame 2 has no rows"),
    ] {
        assert_fails(check(rows), cause);
    }
}
