//! Checks that the phases of a kernel can run tile by tile.

use super::{Outcome, require};
use crate::kernel::{FoldedTiles, Kernel, Segments, Tiling};
use crate::primitive::Tile;

pub(super) fn check(kernel: &Kernel) -> Outcome {
    let Some(Tiling { tiles, locals, segments }) = &kernel.tiling else {
        require!(kernel.phases.len() == 1, "several phases have no tiling");
        return Ok(());
    };
    let mut is_filled = vec![false; locals.len()];
    for (number, phase) in kernel.phases.iter().enumerate() {
        let folded = kernel.folded_tiles().filter(|_| number + 1 == kernel.phases.len());
        let has_whole_lines = match (phase.tile(), folded) {
            (_, Some(FoldedTiles { split, abreast })) => {
                split.outer * split.len * abreast == *tiles && split.inner.is_multiple_of(abreast)
            }
            (Some(Tile::Lines(split, _) | Tile::Fold(split)), _) => {
                split.outer.is_multiple_of(*tiles)
            }
            (Some(Tile::Stretch(stretch)), _) => stretch.channels.is_multiple_of(*tiles),
            (Some(Tile::Batch(problems)), _) => problems.is_multiple_of(*tiles),
            (Some(Tile::Private), _) => false,
            (None, _) => phase.epilogue.element_count().is_multiple_of(*tiles),
        };
        require!(has_whole_lines, "phase {number} does not divide into {tiles} tiles");
        let mut last = phase.epilogue.loads().chain(phase.epilogue.stores());
        require!(
            folded.is_none() || last.all(|(buffer, ..)| kernel.local(buffer).is_none()),
            "a local is reached after its tile has gone"
        );
        for local in
            phase.stages().flat_map(|stage| stage.loads()).filter_map(|load| kernel.local(load.0))
        {
            require!(is_filled[local], "phase {number} reads a local before it is filled");
        }
        for local in phase
            .stages()
            .flat_map(|stage| stage.stores())
            .filter_map(|store| kernel.local(store.0))
        {
            is_filled[local] = true;
        }
        if let Some(Segments { periods, windows, .. }) = segments {
            let (window, all) = (windows[number], 0..*periods);
            let mut stores = phase.stages().flat_map(|stage| stage.stores());
            require!(
                window.halo == [0; 2] || stores.all(|store| kernel.local(store.0).is_some()),
                "the segments of phase {number} do not store each result once"
            );
            require!(window.finishes(&all) && folded.is_none(), "phase {number} never finishes");
        }
    }
    Ok(())
}
