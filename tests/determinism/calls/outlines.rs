//! Loops, edges and triangles.

use super::Calls;
use carve2d::prelude::*;
use carve2d::{Boundary, Chunk, Edge, Mesh, Scalar};

impl<T: Scalar> Calls<T> {
    pub(super) fn boundary(&mut self, boundary: &Boundary<T>) {
        self.record.pair([boundary.area(), boundary.perimeter()]);
        boundary.centroid().into_iter().for_each(|point| self.record.pair(point));
        self.edges(boundary.walls());
        for island in boundary.islands() {
            self.record.bounds(Some(island.bounds()));
            self.record.number(island.area());
        }
        for ring in boundary.loops() {
            self.record.number(ring.signed_area());
            self.edges(ring.edges());
        }
        let mesh = call!(self, error = self.input.chord_error() => boundary.triangles(error));
        if let Some(mesh) = self.record.outcome(mesh) {
            self.mesh(&mesh);
        }
    }

    pub(super) fn chunks(&mut self, terrain: &Terrain<T>) {
        let [x, y] = self.cell();
        let skipped = self.input.below(256);
        for chunk in terrain.chunks().skip(skipped).take(2).chain([Chunk { x, y }]) {
            let error = self.input.chord_error();
            self.mesh(
                &call!(self, chunk = chunk, error = error => terrain.triangles(chunk, error)),
            );
        }
        if let Ok(bounds) = Bounds::from_corners(self.input.point(), self.input.point()) {
            let edges: Vec<_> =
                call!(self, bounds = bounds => terrain.edges_near(bounds).collect());
            self.edges(&edges);
        }
    }

    pub(super) fn edges(&mut self, edges: &[Edge<T>]) {
        let point = self.input.point();
        let error = self.input.chord_error();
        for edge in edges {
            self.record.fact((edge.tag().0, edge.is_endless()));
            self.record.number(edge.length());
            self.record.pair(call!(self, edge = edge, point = point => edge.nearest_point(point)));
            self.record.unit(edge.normal_at(point));
            edge.polyline(error).into_iter().for_each(|corner| self.record.pair(corner));
            if let Some(arc) = edge.arc() {
                self.record.pair(arc.center);
                self.record.pair([arc.radius, arc.angle]);
            }
        }
        edges.iter().take(2).for_each(|edge| self.input.remember(edge.start()));
    }

    pub(super) fn mesh(&mut self, mesh: &Mesh<T>) {
        assert!(mesh.indices.len().is_multiple_of(3), "a mesh has part of a triangle");
        self.record.fact(mesh.indices.len());
        mesh.iter().flatten().for_each(|corner| self.record.pair(corner));
    }
}
