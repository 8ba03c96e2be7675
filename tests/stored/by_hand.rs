//! The nested form gives what the constructors give.

use crate::calls::exercise::Exercise;
use crate::format::{Format, assert_refused};
use carve2d::Error;
use carve2d::prelude::*;
use serde_json::json;

#[test]
fn the_sample_with_every_field_loads() {
    let shape: Shape = serde_json::from_str(include_str!("samples/by-hand.json")).unwrap();
    let tag_under = |x| shape.cast(Ray::new([x, 9.0], [0.0, -1.0])).unwrap().tag.0;
    assert_eq!([-6.0, -3.0, 0.0, 3.0, 6.0, 9.0, 20.0].map(tag_under), [1, 2, 3, 4, 5, 6, 7]);
}

both_scalars!(
    #[test]
    fn each_form_is_its_constructor() -> Result<(), Error> {
        let (a, b, c): ([T; 2], _, _) = ([1.0, 2.0], [4.0, 0.5], [-3.0, -1.0]);
        let disc = Circle::new(a, 3.0)?;
        let slab = Rect::from_half_size(b)?.with_center(a)?;
        let circle = json!({"circle": {"center": a, "radius": 3}});
        let rect = json!({"rect": {"center": a, "half_extents": b}});
        let capsule = json!({"capsule": {"a": a, "b": b, "radius": 1}});
        let pose = Pose::new(c, 0.5)?.with_scale(2.0)?.mirrored();
        let placed = json!({"shape": rect, "translation": c, "angle": 0.5, "scale": 2, "mirror": true, "tag": 4});
        let forms: [(_, Shape<T>); 15] = [
            (circle.clone(), disc.into()),
            (rect.clone(), slab.into()),
            (capsule.clone(), Capsule::new(a, b, 1.0)?.into()),
            (
                json!({"rect": {"center": a, "half_extents": b, "angle": 0.5, "tag": 7.0}}),
                slab.with_angle(0.5)?.tagged(7),
            ),
            (json!({"segment": {"a": a, "b": b}}), Segment::new(a, b)?.into()),
            (json!({"polygon": {"points": [a, b, c]}}), Polygon::new([a, b, c])?.into()),
            (json!({"half_plane": {"point": a, "normal": b}}), HalfPlane::new(a, b)?.into()),
            (json!({"union": [circle, rect]}), disc | slab),
            (json!({"intersection": [circle, rect]}), disc & slab),
            (
                json!({"difference": [circle, rect, capsule]}),
                disc - slab - Capsule::new(a, b, 1.0)?,
            ),
            (json!({"complement": circle}), !disc),
            (json!({"union": []}), Shape::empty()),
            (json!({"placed": {"shape": rect}}), Shape::from(slab).placed(Pose::IDENTITY)),
            (json!({"placed": placed}), Shape::from(slab).placed(pose).tagged(4)),
            (json!({"union": [Shape::from(disc), rect]}), disc | slab),
        ];
        for (form, mut built) in forms {
            let mut read: Shape<T> = Format::Json.load(form.to_string().as_bytes()).unwrap();
            assert_eq!(read.exercise(1, 1, 40), built.exercise(1, 1, 40), "{form}");
        }
        Ok(())
    }

    #[test]
    fn a_mistake_is_named() {
        let circle = json!({"circle": {"center": [0, 0], "radius": 1}});
        for (form, cause) in [
            (json!({"blob": {}}), "unknown variant `blob`"),
            (json!({"circle": {"center": [0, 0]}}), "missing field `radius`"),
            (json!({"circle": {"centre": [0, 0], "radius": 1}}), "unknown field `centre`"),
            (json!({"circle": {"center": [0], "radius": 1}}), "invalid length 1"),
            (
                json!({"circle": {"center": [0, 0], "radius": 1, "tag": -1}}),
                "a tag must be a whole number",
            ),
            (
                json!({"circle": {"center": [0, 0], "radius": 1, "tag": 1.5}}),
                "a tag must be a whole number",
            ),
            (json!({"circle": {"center": [0, 0], "radius": 1}, "tag": 3}), "its tag goes inside"),
            (json!({"tag": 3, "union": []}), "its tag goes inside"),
            (
                json!({"union": [circle, {"circle": {"center": [0, 0], "radius": -2}}]}),
                "radius is negative: -2",
            ),
            (json!({"circle": {"center": [1e20, 0], "radius": 1}}), "past the limit"),
            (json!({"half_plane": {"point": [0, 0], "normal": [0, 0]}}), "normal"),
            (json!({"polygon": {"points": []}}), "no points"),
            (
                json!({"polygon": {"points": [[0, 0], [2, 2], [2, 0], [0, 2]]}}),
                "crosses itself near (1, 1)",
            ),
            (json!({"placed": {"shape": circle, "scale": 0}}), "scale is zero"),
        ] {
            assert_refused::<Shape<T>>(form, cause);
        }
        assert_refused::<Shape<T>>(r#"{"complement":"#.repeat(100_000), "recursion limit");
    }
);
