//! The plane sweep of Bentley and Ottmann (1979), with vertices that snap.
//!
//! Every event is a point. All edges that end there, pass near it or are on the wrong side of it are
//! cut there, and those that go on are put in order afresh. Time is (n + crossings) log n.

use super::axis::Axis;
use super::labeling::Labeling;
use super::monotone::{Graph, Monotone, Vertex};
use super::windings::Windings;
use super::{Arrangement, Input, NONE, Piece};
use crate::math::float::{max, min, sqrt};
use crate::math::ordered_list::{ABOVE, BELOW, OrderedList};
use crate::math::tolerance::{MARGIN, REL_TOL_F64};
use crate::math::{Heap, StableSort, Xy};
use alloc::{vec, vec::Vec};

/// Up to this many edges at a vertex are sorted by insertion alone.
const MAX_INSERTION_SORTED_EDGES: usize = 8;

/// If the sweep line stalls for more than this many meetings per edge, the meetings are in a cycle.
const STALLED_MEETINGS: usize = 64;

/// A sweep that is unresolved, or bends an edge by more snap distances than this, is made again in another direction.
const GOOD_BEND: f64 = 1.5 * MARGIN;

/// What an edge carries while the sweep line cuts it.
#[derive(Clone, Copy)]
struct Active {
    node: u32,
    /// The event at which the edge was last cut.
    event: u32,
    /// As for a [`Piece`], but counted from that event.
    below: [i32; 2],
}

/// A predicted intersection of two neighbours: sweep key, the edges, their start events, and the point.
type Prediction = (f64, [u32; 2], [u32; 2], [f64; 2]);

struct PlaneSweep<'a> {
    made: Arrangement<'a>,
    vertices: Vec<Vertex>,
    /// How many vertices the sweep line has passed.
    passed: usize,
    axis: Axis,
    /// The furthest that snapping may bend an edge, in snap distances. A circle stays within one snap
    /// distance of its tangent for about this many, so the order of edges is uncertain that far from its
    /// extremes.
    max_bend: f64,
    /// The largest bend so far, in snap distances.
    bend: f64,
    lowest_winding: i32,
    active: Vec<Active>,
    /// The edges that the sweep line cuts.
    status: OrderedList<u32>,
    meetings: Heap<Prediction>,
    /// The edges at the present event, from the bottom up.
    bundle: Vec<u32>,
}

/// `check` is called at each crossing, with the count so far and the first crossing. An error stops the
/// sweep.
pub(super) fn sweep<E>(
    input: Input<'_>,
    check: impl Fn(usize, Xy) -> Result<(), E>,
) -> Result<Arrangement<'_>, E> {
    let first = Axis::for_curves(&input);
    let (mut best, mut least) = sweep_along(first, input, &check)?;
    // Edge order is uncertain only at a circle's extremes along the sweep, which differ for each direction.
    for axis in first.others() {
        if best.unresolved.is_none() && least <= GOOD_BEND {
            break;
        }
        let (arrangement, bend) = sweep_along(axis, input, &check)?;
        if (arrangement.unresolved.is_some(), bend) < (best.unresolved.is_some(), least) {
            best = arrangement;
            least = bend;
        }
    }
    Ok(best)
}

/// Also returns the largest bend of any edge, in snap distances.
fn sweep_along<'a, E>(
    axis: Axis,
    input: Input<'a>,
    check: &impl Fn(usize, Xy) -> Result<(), E>,
) -> Result<(Arrangement<'a>, f64), E> {
    let Graph { edges, vertices, endless, .. } = Graph::new(&input, axis);
    let active = vec![Active { node: NONE, event: NONE, below: [0; 2] }; edges.len()];
    let room = 2 * edges.len();
    let pieces = Vec::with_capacity(room);
    let windings = Windings::with_capacity(room);
    let labeling = input
        .labels
        .map(|labels| Labeling::new(edges.len(), axis.lowest_counts(input.new, labels)));
    let made =
        Arrangement { input, edges, pieces, windings, labeling, unresolved: None, crossing: None };
    let mut sweep = PlaneSweep {
        made,
        vertices,
        passed: 0,
        axis,
        max_bend: 1.0 / sqrt(input.rel_tol),
        bend: 0.0,
        lowest_winding: axis.lowest_winding(&input),
        active,
        status: OrderedList::new(),
        meetings: Heap::default(),
        bundle: endless,
    };
    sweep.come_from_infinity();
    let mut crossings = 0;
    let mut furthest = f64::NEG_INFINITY;
    let mut stalled = 0;
    loop {
        let vertex = sweep.vertices.get(sweep.passed).copied();
        if let Some(meeting) = sweep
            .meetings
            .pop_if(|meeting| vertex.is_none_or(|vertex| meeting.0 <= axis.key(vertex.at)))
        {
            // Edges that are far off their own circles may have no order, and would be cut for ever.
            if meeting.0 > furthest {
                furthest = meeting.0;
                stalled = 0;
            } else if stalled > STALLED_MEETINGS * sweep.active.len() {
                sweep.made.unresolved.get_or_insert(Xy { x: meeting.3[0], y: meeting.3[1] });
                continue;
            }
            let Some(point) = sweep.pass_meeting(meeting) else { continue };
            stalled += 1;
            let first = *sweep.made.crossing.get_or_insert(point);
            crossings += 1;
            check(crossings, first)?;
        } else if let Some(vertex) = vertex {
            sweep.pass_vertex(vertex);
        } else {
            sweep.go_to_infinity();
            return Ok((sweep.made, sweep.bend));
        }
    }
}

impl PlaneSweep<'_> {
    #[inline(always)]
    fn edge(&self, edge: u32) -> &Monotone {
        &self.made.edges[edge as usize]
    }

    fn come_from_infinity(&mut self) {
        let Arrangement { input, edges, .. } = &self.made;
        sort_bundle(&mut self.bundle, edges, -1.0, |low, high| {
            low.gap_at_infinity(high, -1.0, input)
        });
        self.open([NONE; 2], 0, NONE);
    }

    fn go_to_infinity(&mut self) {
        self.bundle.clear();
        self.bundle.extend(self.status.iter());
        self.close(None, NONE);
    }

    #[inline(never)]
    fn pass_vertex(&mut self, Vertex { at, starting, ending, endings }: Vertex) {
        let vertex = self.passed as u32;
        self.passed += 1;
        if endings > 0 {
            let node = self.active[ending as usize].node;
            self.pass(at, vertex, starting, endings - 1, [node; 2].map(Some));
        } else if starting != NONE {
            self.pass(at, vertex, starting, 0, [None; 2]);
        }
    }

    /// Returns the point, unless the meeting is out of date.
    #[inline(never)]
    fn pass_meeting(&mut self, meeting @ (when, edges, events, [x, y]): Prediction) -> Option<Xy> {
        let [low, high] = edges.map(|edge| self.active[edge as usize]);
        let snap = self.made.input.snap;
        let point = Xy { x, y };
        let are_still_neighbors = [low.event, high.event] == events
            && low.node != NONE
            && high.node != NONE
            && self.status.next(low.node, ABOVE) == high.node;
        if !are_still_neighbors {
            return None;
        }
        // A vertex that is near will cut both edges, so it goes first.
        let mut coming = self.vertices[self.passed..]
            .iter()
            .take_while(|vertex| self.axis.key(vertex.at) <= when + snap);
        if coming.any(|vertex| vertex.at.is_within(snap, point)) {
            let after_next = self.axis.key(self.vertices[self.passed].at).next_up();
            self.meetings.push((after_next, meeting.1, meeting.2, meeting.3));
            return None;
        }
        let point = edges
            .iter()
            .map(|&edge| self.edge(edge).from)
            .find(|from| from.is_within(snap, point))
            .unwrap_or(point);
        self.pass(point, NONE - 1, NONE, 0, [Some(low.node), Some(high.node)]);
        Some(point)
    }

    /// Handles one event. `known` holds the lowest and highest nodes known to be at the point, and `missing`
    /// counts the other edges that end at `vertex`.
    fn pass(
        &mut self,
        at: Xy,
        vertex: u32,
        starting: u32,
        mut missing: u32,
        known: [Option<u32>; 2],
    ) {
        let snap = max(self.made.input.snap, REL_TOL_F64 * at.magnitude());
        let mut around = match known {
            [Some(low), Some(high)] => {
                [self.status.next(low, BELOW), self.status.next(high, ABOVE)]
            }
            _ => self.locate(at, snap),
        };
        let mut lowest = known[BELOW].unwrap_or(around[ABOVE]);
        // The bundle grows by one neighbour at a time, until two in a row are clear of the point.
        let mut way = BELOW;
        let mut clear = 0;
        while clear < 2 || missing > 0 {
            let edge = self.status.get(around[way]).map(|edge| self.edge(edge));
            let is_in = |edge: &&Monotone| {
                let distance = if way == BELOW { edge.height(at) } else { -edge.height(at) };
                edge.end == vertex
                    || edge.from == at
                    || distance <= snap
                    || clear >= 2 && self.way_to_end(around, vertex) == way
            };
            if let Some(edge) = edge.filter(is_in) {
                missing -= u32::from(edge.end == vertex);
                clear = 0;
                if way == BELOW {
                    lowest = around[BELOW];
                }
                around[way] = self.status.next(around[way], way);
            } else {
                way = 1 - way;
                clear += 1;
            }
        }
        self.bundle.clear();
        while lowest != around[ABOVE] {
            let edge = self.status[lowest];
            if self.edge(edge).end != vertex {
                self.bend = max(self.bend, self.edge(edge).height(at).abs() / snap);
            }
            if self.bend > self.max_bend {
                self.made.unresolved.get_or_insert(at);
            }
            self.bundle.push(edge);
            lowest = self.status.next(lowest, ABOVE);
        }

        // Old edges are numbered first, and the last to start at a vertex heads its list.
        let has_new = self
            .bundle
            .iter()
            .chain([&starting])
            .any(|&edge| edge != NONE && self.edge(edge).is_new);
        let event = self.made.windings.add_event(has_new);
        let nodes = self.bundle.len();
        let winding_delta = self.close(Some(at), event);
        let Self { made: Arrangement { input, edges, .. }, bundle, active, .. } = self;
        bundle.retain(|&edge| {
            edges[edge as usize].from = at;
            active[edge as usize].node = NONE;
            edges[edge as usize].end != vertex
        });
        let mut edge = starting;
        while edge != NONE {
            bundle.push(edge);
            edge = edges[edge as usize].sibling;
        }
        sort_bundle(bundle, edges, 1.0, |low, high| low.order(high, input).gap);
        let imbalance = self.open(around, nodes, event) - winding_delta;
        if imbalance != 0 && !(self.made.input.is_undirected && imbalance % 2 == 0) {
            self.made.unresolved.get_or_insert(at);
        }
    }

    /// The nodes below and above a point that no edge leads to.
    fn locate(&self, at: Xy, snap: f64) -> [u32; 2] {
        let mut around = self.status.find(|edge| self.edge(edge).height(at) > 0.0);
        // A steep edge that is near may be anywhere in the order, and lead the search astray.
        for (way, sign) in [(BELOW, 1.0), (ABOVE, -1.0)] {
            let mut node = around[way];
            while let Some(clearance) = self
                .status
                .get(node)
                .map(|edge| sign * self.edge(edge).height(at))
                .filter(|&distance| distance <= snap)
            {
                if clearance < -snap {
                    around[1 - way] = node;
                    around[way] = self.status.next(node, way);
                }
                node = self.status.next(node, way);
            }
        }
        around
    }

    /// The direction (`BELOW` or `ABOVE`) of the nearest edge outside the bundle that ends at `vertex`.
    #[cold]
    fn way_to_end(&self, mut around: [u32; 2], vertex: u32) -> usize {
        let mut way = BELOW;
        loop {
            match self.status.get(around[way]) {
                Some(edge) if self.edge(edge).end == vertex => return way,
                Some(_) => around[way] = self.status.next(around[way], way),
                None => {}
            }
            way = 1 - way;
        }
    }

    /// Emits pieces for the bundle's edges, up to `at` or to infinity. Returns the change in the new curves'
    /// winding number across the bundle.
    #[inline(always)]
    fn close(&mut self, at: Option<Xy>, event: u32) -> i32 {
        let Self {
            made: Arrangement { input, edges, pieces, windings, labeling, unresolved, .. },
            bundle,
            active,
            ..
        } = self;
        let mut total = [0; 2];
        let mut rest = &bundle[..];
        while let [first, ..] = rest {
            let lowest = &edges[*first as usize];
            let start = active[*first as usize];
            let to = at.unwrap_or(lowest.to);
            let is_same = |[low, high]: &&[u32; 2]| {
                edges[*low as usize].coincides(&edges[*high as usize], to, input)
            };
            let is_lowest = rest.len() == bundle.len();
            let group;
            (group, rest) = rest.split_at(1 + rest.array_windows().take_while(is_same).count());
            let event = if at.is_some() { event } else { windings.add_event(true) };
            let below = [total[0], start.below[1]];
            let mut winding_delta = [0; 2];
            for &edge in group {
                let monotone = &edges[edge as usize];
                let start = active[edge as usize];
                if monotone.is_new
                    && start.event != NONE
                    && !windings.equate([
                        (start.event, &start.below[0]),
                        (event, &(total[0] + winding_delta[0])),
                    ])
                {
                    unresolved.get_or_insert(monotone.from);
                }
                winding_delta[usize::from(monotone.is_new)] += i32::from(monotone.winding_delta);
            }
            if let Some((labeling, labels)) = labeling.as_mut().zip(input.labels) {
                let mut starts = group.iter().map(|&edge| (edge, active[edge as usize].event));
                if !labeling.close(labels, edges, &mut starts, event, is_lowest) {
                    unresolved.get_or_insert(lowest.from);
                }
            }
            let first_of = |kind: usize| {
                let is_fit = |&&edge: &&u32| {
                    usize::from(edges[edge as usize].is_new) == kind
                        && i32::from(edges[edge as usize].winding_delta) * winding_delta[kind] >= 0
                };
                group.iter().filter(is_fit).min().copied().unwrap_or(NONE)
            };
            pieces.push(Piece {
                ends: [lowest.from, to],
                events: [start.event, event],
                edges: [0, 1].map(first_of),
                below,
                winding_delta,
                set: event,
            });
            total = [total[0] + winding_delta[0], total[1] + winding_delta[1]];
        }
        total[1]
    }

    /// Puts the bundle into the status between the nodes `around`, replacing `nodes` entries. Returns the
    /// change in the new curves' winding number across the bundle.
    #[inline(always)]
    fn open(&mut self, around: [u32; 2], mut nodes: usize, event: u32) -> i32 {
        let under = self.status.get(around[BELOW]);
        if let Some((labeling, labels)) = self.made.labeling.as_mut().zip(self.made.input.labels) {
            labeling.open(labels, &self.made.edges, under, &self.bundle);
        }
        let delta_of =
            |edge: &Monotone| if edge.is_new { i32::from(edge.winding_delta) } else { 0 };
        let base = under.map_or(self.lowest_winding, |neighbor| {
            self.active[neighbor as usize].below[1] + delta_of(self.edge(neighbor))
        });
        let mut below = [0, base];
        let mut last = around[BELOW];
        let mut spare = if nodes == 0 { NONE } else { self.status.above(last) };
        for at in 0..self.bundle.len() {
            let edge = self.bundle[at];
            let node =
                if nodes > 0 { spare } else { self.status.insert([last, around[ABOVE]], edge) };
            spare = self.status.next(node, ABOVE);
            nodes = nodes.saturating_sub(1);
            self.status[node] = edge;
            self.active[edge as usize] = Active { node, event, below };
            below[usize::from(self.edge(edge).is_new)] += i32::from(self.edge(edge).winding_delta);
            self.look_ahead(last, node);
            last = node;
        }
        for _ in 0..nodes {
            let next = self.status.next(spare, ABOVE);
            self.status.remove(core::mem::replace(&mut spare, next));
        }
        self.look_ahead(last, around[ABOVE]);
        below[1] - base
    }

    /// Notes where the edges of two nodes that have become neighbours will meet, if they do.
    #[inline(always)]
    fn look_ahead(&mut self, low: u32, high: u32) {
        let Some(low) = self.status.get(low) else { return };
        let Some(high) = self.status.get(high) else { return };
        let first = self.edge(low);
        let second = self.edge(high);
        let input = &self.made.input;
        if first.span()[1] < second.span()[0] - MARGIN * input.snap {
            return;
        }
        let order = first.order(second, input);
        let point = if order.gap < -input.snap {
            Some(first.crossing_point(second, input))
        } else {
            order.meeting
        };
        if let Some(point) = point.filter(|point| !point.is_far()) {
            let when =
                min(self.axis.key(point), min(self.axis.key(first.to), self.axis.key(second.to)));
            let edges = [low, high];
            self.meetings.push((
                when,
                edges,
                edges.map(|edge| self.active[edge as usize].event),
                point.to_array(),
            ));
        }
    }
}

/// Sorts edges from the bottom up. Rounding may make `gap` intransitive, but insertion sort leaves each pair
/// of neighbours in order. A large bundle is presorted by slope; `way` is 1 for edges that leave a point, and
/// −1 for edges that come from infinity.
#[inline(always)]
fn sort_bundle(
    bundle: &mut [u32],
    edges: &[Monotone],
    way: f64,
    gap: impl Fn(&Monotone, &Monotone) -> f64,
) {
    if bundle.len() > MAX_INSERTION_SORTED_EDGES {
        let slope = |edge: &u32| way * edges[*edge as usize].slope();
        bundle.stable_sort_by(|p, q| slope(p).total_cmp(&slope(q)));
    }
    for next in 1..bundle.len() {
        let mut at = next;
        while at > 0 && gap(&edges[bundle[at - 1] as usize], &edges[bundle[at] as usize]) < 0.0 {
            bundle.swap(at - 1, at);
            at -= 1;
        }
    }
}
