//! Numbered frames.

use crate::{image, studio};

#[test]
fn each_frame_is_as_it_would_be_alone() -> vsip::Result<()> {
    let shell = studio();
    for (number, width) in [("09", 20), ("10", 17), ("100", 20)] {
        for (name, seed) in ["c", "a", "n"].into_iter().zip(number.parse::<u64>().unwrap()..) {
            image(width, seed).write(shell.path(&format!("{name}.{number}.exr")))?;
        }
    }
    shell.put("c.1.exr", "too few digits");
    let files = shell.count_files();
    shell
        .run("denoise c.##.exr out_####.exr --albedo a.##.exr --normal n.##.exr --weights w")
        .succeeds();
    assert_eq!(shell.count_files(), files + 3);
    for (number, output) in [("09", "0009"), ("10", "0010"), ("100", "0100")] {
        let guides = format!("--albedo a.{number}.exr --normal n.{number}.exr");
        shell.run(&format!("denoise c.{number}.exr alone.exr {guides} --weights w")).succeeds();
        assert!(shell.get("alone.exr") == shell.get(&format!("out_{output}.exr")), "{number}");
    }
    for (names, cause) in [
        ("c.##.exr out.exr", "put #### in this name too"),
        ("d.##.exr out.#.exr", "no file has such a name"),
        ("c.##.exr c.##.exr", "the output is also the input"),
        ("c.##.exr out.#.exr --albedo b.##.exr --normal n.##.exr", "b.09.exr"),
    ] {
        shell.run(&format!("denoise {names} --weights w")).fails(cause);
    }
    Ok(())
}
