//! Keeps the table in `docs/operations.md` equal to the operation table.
//!
//! `VSIP_UPDATE_DOCS=1 cargo test operation_docs` rewrites it.

use vsip_core::DType;
use vsip_core::op::{Bound, Op};

const MARK: &str = "<!-- The rest is generated from vsip-core/src/op/table.rs. -->\n";

fn table() -> String {
    let mut text = "\n| Operation | Meaning | Types and error |\n|---|---|---|\n".to_owned();
    for op in Op::ALL {
        let describe = |arm: vsip_core::op::Arm| match arm.bound {
            Bound::Exact => format!("{}: exact", arm.class),
            Bound::Ulps(count, None) => format!("{}: {count} ε", arm.class),
            Bound::Ulps(count, Some(scale)) => {
                let scale = scale.split_whitespace().collect::<Vec<_>>().join(" ");
                format!("{}: {count} ε of `{scale}`", arm.class)
            }
        };
        let mut arms: Vec<String> =
            DType::ALL.iter().filter_map(|&on| op.arm(on)).map(describe).collect();
        arms.dedup();
        let (row, arms) = (op.row(), arms.join("; "));
        let operands = row.operands.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        text +=
            &format!("| `{}({operands})` | {} | {arms} |\n", row.name, row.doc.replace('|', "\\|"));
    }
    text
}

#[test]
fn the_list_of_operations_is_current() {
    let (prose, listed) = include_str!("../../docs/operations.md").split_once(MARK).unwrap();
    if std::env::var_os("VSIP_UPDATE_DOCS").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/operations.md");
        return std::fs::write(path, format!("{prose}{MARK}{}", table())).unwrap();
    }
    assert_eq!(listed, table(), "run `VSIP_UPDATE_DOCS=1 cargo test operation_docs`");
}
