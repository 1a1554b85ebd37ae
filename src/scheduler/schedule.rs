//! Orders assignments by engine stage and by the personas' `after` lists.

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use super::assignment::Assignment;
use crate::engines::EngineRegistry;
use crate::error::Hint;

/// A cycle in the personas' `after` lists.
#[derive(Debug, thiserror::Error)]
#[error("dependency cycle in `after`: persona `{persona}` depends on itself, directly or through other personas")]
pub struct DependencyCycleError {
    persona: String,
}

impl Hint for DependencyCycleError {
    fn get_hint(&self) -> String {
        "Remove one name from an `after` list.".into()
    }
}

/// One assignment's position in the dependency graph. All indexes refer to the slice of assignments.
pub struct ScheduleEntry {
    pub index: usize,
    /// The assignments that must finish first, in ascending order.
    pub dependencies: Vec<usize>,
}

/// Returns one entry per assignment, in topological order.
pub fn build_schedule(
    assignments: &[Assignment],
    engines: &EngineRegistry,
) -> Result<Vec<ScheduleEntry>, DependencyCycleError> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = assignments.iter().map(|assignment| (graph.add_node(()), assignment)).collect();
    for (node, assignment) in &nodes {
        let dependencies = nodes.iter().filter(|(_, candidate)| depends_on(assignment, candidate, engines));
        graph.extend_with_edges(dependencies.map(|(dependency_node, _)| (*dependency_node, *node)));
    }

    let sorted_nodes = petgraph::algo::toposort(&graph, None).map_err(|cycle| DependencyCycleError {
        persona: assignments[cycle.node_id().index()].reviewer.persona.clone(),
    })?;
    let entries = sorted_nodes.into_iter().map(|node| {
        let mut dependencies: Vec<usize> =
            graph.neighbors_directed(node, Direction::Incoming).map(NodeIndex::index).collect();
        dependencies.sort_unstable();
        ScheduleEntry { index: node.index(), dependencies }
    });
    Ok(entries.collect())
}

/// True if `assignment` must wait for `candidate` to finish.
fn depends_on(assignment: &Assignment, candidate: &Assignment, engines: &EngineRegistry) -> bool {
    if assignment.shard_index != candidate.shard_index {
        return false;
    }
    let stage = assignment.get_engine(engines).get_stage();
    let candidate_stage = candidate.get_engine(engines).get_stage();
    stage > candidate_stage || stage == candidate_stage && assignment.persona.after.contains(&candidate.persona.name)
}
