//! References that keep no node alive.

use std::sync::{Arc, Weak};

use super::Node;
use super::node::Inner;

#[derive(Clone, Default)]
pub(crate) struct WeakNode(Weak<Inner>);

impl WeakNode {
    pub(crate) fn new(node: &Node) -> Self {
        Self(Arc::downgrade(&node.0))
    }

    pub(super) fn upgrade(&self) -> Option<Node> {
        self.0.upgrade().map(Node)
    }

    /// The node, if it is alive and not yet stored.
    pub(crate) fn pending(&self) -> Option<Node> {
        self.upgrade().filter(Node::is_pending)
    }
}

/// A list that drops its dead entries as it grows.
#[derive(Default)]
pub(crate) struct WeakNodes(Vec<WeakNode>);

impl WeakNodes {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn push(&mut self, node: &Node) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|node| node.0.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        self.0.push(WeakNode::new(node));
    }

    pub(crate) fn into_pending(self) -> Vec<Node> {
        self.0.iter().filter_map(WeakNode::pending).collect()
    }
}
