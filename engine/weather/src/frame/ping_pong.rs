//! Double buffering.

/// Two copies of something. The current one is written while the previous one is read, by a pass that needs history or
/// by the other queue.
#[derive(Default)]
pub struct PingPong<T> {
    copies: [T; 2],
    current: usize,
}

impl<T> PingPong<T> {
    pub fn new<E>(mut make: impl FnMut() -> Result<T, E>) -> Result<Self, E> {
        Ok(Self { copies: [make()?, make()?], current: 0 })
    }

    /// Makes the previous copy the current one, and returns it.
    pub fn swap(&mut self) -> &mut T {
        self.current = 1 - self.current;
        self.current_mut()
    }

    /// Makes current the copy that the parity of `turn` selects. Use it in place of [`swap`](Self::swap) where the
    /// writer may skip a turn or repeat one.
    pub fn turn_to(&mut self, turn: u64) -> &mut T {
        self.current = (turn % 2) as usize;
        self.current_mut()
    }

    pub fn current(&self) -> &T {
        &self.copies[self.current]
    }

    pub fn current_mut(&mut self) -> &mut T {
        &mut self.copies[self.current]
    }

    pub fn previous(&self) -> &T {
        &self.copies[1 - self.current]
    }

    pub fn both_mut(&mut self) -> &mut [T; 2] {
        &mut self.copies
    }
}
