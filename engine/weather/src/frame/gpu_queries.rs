//! Host queries that a compute pass answers, uploaded and read back with no stall.

use std::collections::VecDeque;

use bytemuck::Pod;
use pluvia_gpu::{Buffer, Commands, Readback};

use super::Result;

/// A queue of queries. Each `Asked`, in the host's form, is uploaded as a `Question`. The `Answer`s come back in
/// batches, each with the `Tag` that it was sent with.
pub struct GpuQueries<Asked, Question, Answer, Tag = ()> {
    name: &'static str,
    /// The queries whose answers have not been taken. The first `sent` of them are on the GPU already.
    waiting: VecDeque<Asked>,
    sent: usize,
    buffers: Option<(Buffer<Question>, Buffer<Answer>)>,
    readback: Readback<Answer, Tag>,
}

impl<Asked, Question: Pod, Answer: Pod, Tag> GpuQueries<Asked, Question, Answer, Tag> {
    pub fn new(name: &'static str) -> Self {
        Self { name, waiting: VecDeque::new(), sent: 0, buffers: None, readback: Readback::new(name) }
    }

    /// How many queries have been asked whose answers have not been taken.
    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub fn ask(&mut self, asked: impl IntoIterator<Item = Asked>) {
        self.waiting.extend(asked);
    }

    /// Marks every waiting query as unsent, after the commands that carried them were lost.
    pub fn ask_again(&mut self) {
        self.readback.forget();
        self.sent = 0;
    }

    /// Uploads the unsent queries, if any, and calls `pass` with their count to record the dispatch that answers them.
    pub fn answer(
        &mut self,
        commands: &mut Commands<'_>,
        tag: Tag,
        question: impl Fn(&Asked) -> Question,
        pass: impl FnOnce(&mut Commands<'_>, &Buffer<Question>, &Buffer<Answer>, u32),
    ) -> Result<()> {
        let fresh: Vec<_> = self.waiting.range(self.sent..).map(question).collect();
        if fresh.is_empty() {
            return Ok(());
        }
        let device = commands.device();
        let (questions, answers) = match &mut self.buffers {
            Some(buffers) => buffers,
            none => none.insert((Buffer::new(device, self.name, 0)?, Buffer::new(device, self.name, 0)?)),
        };
        answers.reserve(fresh.len())?;
        commands.mirror(questions, &fresh, 0)?;
        pass(commands, questions, answers, fresh.len() as u32);
        self.readback.request(commands, answers, fresh.len(), tag);
        self.sent = self.waiting.len();
        Ok(())
    }

    /// The answers that have arrived, in the order of their questions.
    pub fn take<R>(&mut self, reply: impl Fn(Asked, &Answer, &Tag) -> R) -> Vec<R> {
        let mut taken = vec![];
        self.readback.receive(|tag, answers| {
            self.sent -= answers.len();
            let pairs = self.waiting.drain(..answers.len()).zip(answers);
            taken.extend(pairs.map(|(asked, answer)| reply(asked, answer, &tag)));
        });
        taken
    }
}
