//! PFM, EXR and PNG files.

use std::io::Cursor;

use exr::prelude::{
    self as openexr, AnyChannel, AnyChannels, Encoding, FlatSamples, WritableImage,
};
use vsip::f16;
use vsip::ndarray::{Array2, Array3, array};
use vsip_denoise::{Image, ImageFormat, Pass};
use vsip_io::Output;

use crate::{Outcome, assert_refused};

fn read(bytes: &[u8], pass: Pass, layer: Option<&str>) -> vsip::Result<Image> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, bytes)?;
    Image::read(&file, pass, layer)
}

fn encoded(image: &Image, format: ImageFormat, layer: Option<&str>) -> vsip::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    image.write_to(Output::pipe(&mut bytes), format, layer)?;
    Ok(bytes)
}

fn sample() -> Image {
    let mut image = Image::new(Array3::from_shape_fn((40, 5, 3), |(y, x, k)| {
        (y * 15 + x * 3 + k) as f32 / 600.0
    }));
    image.alpha = Some(Array2::from_shape_fn((40, 5), |(_, x)| x as f32 / 5.0));
    image
}

#[test]
fn pfm_rows_go_from_the_bottom_up_in_either_byte_order() -> Outcome {
    let expected = array![[[2.0, 2.0, 2.0]], [[1.0, 1.0, 1.0]]];
    let little = [1_f32, 2.0].map(f32::to_le_bytes).concat();
    for header in [
        "Pf\n1 2\n-1.0\n",
        "Pf\r\n1 2\r\n-1\r\n",
        "Pf\n# made by a tool\n1\n2\n-0.5\n",
        "Pf 1 2 -1.000000 ",
    ] {
        assert_eq!(
            read(&[header.as_bytes(), &little].concat(), Pass::Color, None)?.pixels,
            expected
        );
    }
    let big = [&b"Pf\n1 2\n1.0\n"[..], &[1_f32, 2.0].map(f32::to_be_bytes).concat()].concat();
    assert_eq!(read(&big, Pass::Color, None)?.pixels, expected);
    let pixels = [1_f32, 1.0, 1.0, 2.0, 2.0, 2.0].map(f32::to_le_bytes).concat();
    assert_eq!(
        encoded(&Image::new(expected), ImageFormat::Pfm, None)?,
        [&b"PF\n1 2\n-1.0\n"[..], &pixels].concat()
    );
    Ok(())
}

#[test]
fn each_format_gives_back_what_it_can_hold() -> Outcome {
    use ImageFormat::*;
    let image = sample();
    for (format, bound) in [(Pfm, 0.0), (Exr, 0.0), (Png16, 2e-5), (Png8, 5e-3)] {
        let back = read(&encoded(&image, format, None)?, Pass::Color, None)?;
        assert!(
            (back.pixels - &image.pixels).iter().all(|error| error.abs() <= bound),
            "{format:?}"
        );
        assert_eq!(
            (back.format, back.alpha),
            (Some(format), image.alpha.clone().filter(|_| format != Pfm))
        );
    }
    Ok(())
}

#[test]
fn alpha_is_premultiplied_in_exr_and_not_in_png() -> Outcome {
    let through = |image: &Image, format| read(&encoded(image, format, None)?, Pass::Color, None);
    let mut white = Image::new(Array3::ones((1, 1, 3)));
    white.alpha = Some(array![[0.2]]);
    let exr = through(&through(&white, ImageFormat::Png8)?, ImageFormat::Exr)?;
    assert_eq!(exr.pixels, array![[[0.2, 0.2, 0.2]]]);
    assert_eq!(through(&exr, ImageFormat::Png8)?.pixels, white.pixels);
    Ok(())
}

#[test]
fn png_levels_are_srgb_or_else_normals() -> Outcome {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[0, 188, 255][..]);
    encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
    for (pass, expected) in
        [(Pass::Albedo, [0.0, 0.502_886, 1.0]), (Pass::Normal, [-1.0, 0.474_51, 1.0])]
    {
        let pixels = read(&bytes, pass, None)?.pixels;
        assert!(pixels.iter().zip(expected).all(|(x, y)| (x - y).abs() < 1e-5), "{pixels}");
    }
    Ok(())
}

/// Parts of `f16` tiles, in which each channel holds its own number, counting through the file.
fn exr_file(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut number = 0.0;
    let part = |&(name, channels): &(&str, &str)| {
        let channel = |name: &str| {
            number += 1.0;
            AnyChannel::new(name, FlatSamples::F16(vec![f16::from_f32(number); 70 * 3]))
        };
        let channels = AnyChannels::sort(channels.split(',').map(channel).collect());
        let attributes = openexr::LayerAttributes::named(name).with_position((4, -2).into());
        openexr::Layer::new((70, 3), attributes, Encoding::FAST_LOSSLESS, channels)
    };
    let mut display = openexr::ImageAttributes::with_size((100, 50));
    display.pixel_aspect = 2.0;
    let mut bytes = Cursor::new(Vec::new());
    openexr::Image::from_layers(display, parts.iter().map(part).collect::<Vec<_>>())
        .write()
        .to_buffered(&mut bytes)
        .unwrap();
    bytes.into_inner()
}

#[test]
fn exr_layers_are_found_by_their_names() -> Outcome {
    let last_pixel = |file: &[u8], pass, layer| {
        read(file, pass, layer).map(|image| [0, 1, 2].map(|k| image.pixels[(2, 69, k)]))
    };
    let channels = [
        "Combined.R,Combined.G,Combined.B,Depth.Z",
        "Denoising Normal.X,Denoising Normal.Y,Denoising Normal.Z",
    ];
    let one_part = exr_file(&[(
        "all",
        &channels
            .join(",")
            .split(',')
            .map(|name| format!("View.{name}"))
            .collect::<Vec<_>>()
            .join(","),
    )]);
    assert_eq!(last_pixel(&one_part, Pass::Color, None)?, [1.0, 2.0, 3.0]);
    assert_eq!(last_pixel(&one_part, Pass::Normal, None)?, [5.0, 6.0, 7.0]);
    assert_eq!(last_pixel(&one_part, Pass::Albedo, Some("combined"))?, [1.0, 2.0, 3.0]);
    assert_refused(
        read(&one_part, Pass::Albedo, None),
        r#"no layer for the albedo: name one of "View.Combined", "#,
    );

    let parts = exr_file(&[
        ("albedo", "R,G,B"),
        ("rgba", "R,G,B,A"),
        ("N", "N.x,N.y,N.z"),
        ("shadow", "Y"),
    ]);
    assert_eq!(last_pixel(&parts, Pass::Color, None)?, [4.0, 5.0, 6.0]);
    assert_eq!(last_pixel(&parts, Pass::Albedo, None)?, [1.0, 2.0, 3.0]);
    assert_eq!(last_pixel(&parts, Pass::Normal, None)?, [8.0, 9.0, 10.0]);
    assert_eq!(last_pixel(&parts, Pass::Color, Some("shadow"))?, [11.0; 3]);

    let eyes = exr_file(&[("both", "left.albedo.Y,right.albedo.Y")]);
    assert_refused(read(&eyes, Pass::Albedo, None), "more than one layer");
    assert_refused(read(&exr_file(&[("depth", "Z")]), Pass::Color, None), "no channels R, G and B");
    assert_refused(read(&exr_file(&[("ycc", "Y,RY,BY")]), Pass::Color, None), "or Y alone");
    Ok(())
}

#[test]
fn a_colour_with_no_alpha_takes_that_of_the_main_picture() -> Outcome {
    let views = "a.Combined.A,b.Combined.A,b.Noisy Image.Y";
    for (parts, expected) in [
        (&[("rgba", "A,beauty.Y")][..], Some(1.0)),
        (&[("all", views)], Some(2.0)),
        (&[("beauty", "R,G,B"), ("alpha", "A")], Some(4.0)),
        (&[("rgba", "R,G,B,A"), ("Noisy Image", "Y,A")], Some(6.0)),
        (&[("beauty", "R,G,B"), ("matte", "A")], None),
    ] {
        let alpha = read(&exr_file(parts), Pass::Color, None)?.alpha;
        assert_eq!(alpha, expected.map(|alpha| Array2::from_elem((3, 70), alpha)), "{parts:?}");
    }
    Ok(())
}

#[test]
fn an_interlaced_png_is_put_in_order() -> Outcome {
    // Each level is its place among 3 x 3. The second and third passes are empty, and each row starts with a filter.
    let rows = [0, 0, 0, 2, 0, 6, 8, 0, 1, 0, 7, 0, 3, 4, 5];
    let sums = rows.iter().fold([0_u16, 1], |[high, low], &byte| [high + low + byte, low + byte]);
    let stored = [0x78, 1, 1, 15, 0, !15, 255].into_iter().chain(rows.map(|byte| byte as u8));
    let stream = Vec::from_iter(stored.chain(sums.into_iter().flat_map(u16::to_be_bytes)));
    let (mut info, mut bytes) = (png::Info::with_size(3, 3), Vec::new());
    info.interlaced = true;
    let encoder = png::Encoder::with_info(&mut bytes, info).unwrap();
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &stream).unwrap();
    let levels = read(&bytes, Pass::Normal, None)?.pixels.mapv(|x| ((x + 1.0) * 127.5).round());
    assert_eq!(levels, Array3::from_shape_fn((3, 3, 3), |(y, x, _)| (3 * y + x) as f32));
    Ok(())
}

#[test]
fn an_exr_file_keeps_its_windows_and_can_name_its_layer() -> Outcome {
    let image = read(&exr_file(&[("crop", "R,G,B")]), Pass::Color, None)?;
    let bytes = encoded(&image, ImageFormat::Exr, Some("clean"))?;
    let header = openexr::MetaData::read_from_buffered(&bytes[..], true).unwrap().headers.remove(0);
    assert_eq!(header.own_attributes.layer_position, (4, -2).into());
    assert_eq!(header.shared_attributes.display_window.size, (100, 50).into());
    assert_eq!(header.shared_attributes.pixel_aspect, 2.0);
    assert_eq!(read(&bytes, Pass::Color, Some("clean"))?.pixels, image.pixels);
    Ok(())
}

#[test]
fn bad_files_are_named() -> Outcome {
    for format in [ImageFormat::Pfm, ImageFormat::Exr, ImageFormat::Png8] {
        let bytes = encoded(&sample(), format, None)?;
        for len in [6, bytes.len() / 2, bytes.len() - 30] {
            assert_refused(read(&bytes[..len], Pass::Color, None), "cut short");
        }
    }
    let refused = |bytes: &[u8], cause| assert_refused(read(bytes, Pass::Color, None), cause);
    refused(b"", "it is empty");
    refused(b"GIF89a", "not a PFM, EXR or PNG");
    refused(b"PF\n100000 100000\n-1\n", "to 16384 x 16384, not 100000 x 100000");
    refused(b"PF\n-3 1\n-1\n", "its width is `-3`");
    assert_refused(read(b"PF\n", Pass::Color, Some("albedo")), "not EXR, so it has no layers");
    assert_refused(sample().write("picture.jpg"), "ends in .pfm, .exr or .png");
    Ok(())
}
