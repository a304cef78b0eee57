//! The map as it is, as it was, and as it is on the disk.

use std::ops::Deref;

use formats::{Diagnostic, Log};

use super::contents::{Contents, Item};
use super::edit::{Edit, Refusal};

pub struct Document {
    contents: Contents,
    past: Vec<Step>,
    future: Vec<Step>,
    gesture: Option<Gesture>,
    saved: Contents,
    revision: u64,
}

/// The map on the far side of a step.
struct Step {
    name: &'static str,
    contents: Contents,
}

/// A step that is still being made.
struct Gesture {
    step: Step,
    /// What each drag starts from, so that no error adds up as the mouse moves.
    base: Contents,
}

impl Deref for Document {
    type Target = Contents;
    fn deref(&self) -> &Contents {
        &self.contents
    }
}

impl Document {
    pub fn open(file: &[u8], log: &mut Log) -> Result<Self, Diagnostic> {
        let contents = Contents::read(file, 0, log)?;
        let (past, future, saved) = (Vec::new(), Vec::new(), contents.clone());
        Ok(Self { contents, past, future, gesture: None, saved, revision: 0 })
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// It grows with every change, and an undo is a change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_unsaved(&self) -> bool {
        !self.contents.same(&self.saved)
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.contents.clone();
    }

    pub fn is_mid_step(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Makes an edit as a step of its own, and gives what is best selected after it.
    pub fn apply(&mut self, edit: &Edit) -> Result<Vec<Item>, Refusal> {
        self.commit();
        let made = self.extend(edit);
        self.commit();
        made
    }

    /// Adds an edit to the open step, which it opens if there is none.
    pub fn extend(&mut self, edit: &Edit) -> Result<Vec<Item>, Refusal> {
        let made = self.make(edit, self.contents.clone())?;
        self.gesture.iter_mut().for_each(|gesture| gesture.base = self.contents.clone());
        Ok(made)
    }

    /// As [`Self::extend`], but in the place of the last drag. If it is refused, that one stays.
    pub fn drag(&mut self, edit: &Edit) -> Result<Vec<Item>, Refusal> {
        self.make(edit, self.gesture.as_ref().map_or(&self.contents, |it| &it.base).clone())
    }

    /// Ends the open step. One that has changed nothing is forgotten.
    pub fn commit(&mut self) {
        if let Some(Gesture { step, .. }) = self.gesture.take()
            && !step.contents.same(&self.contents)
        {
            self.past.push(step);
            self.future.clear();
        }
    }

    /// Takes the open step back.
    pub fn cancel(&mut self) {
        if let Some(Gesture { step, .. }) = self.gesture.take() {
            self.go_to(step);
        }
    }

    /// Gives the name of the step, if there was one.
    pub fn undo(&mut self) -> Option<&'static str> {
        self.commit();
        let step = self.past.pop()?;
        let back = self.go_to(step);
        Some(self.future.push_mut(back).name)
    }

    pub fn redo(&mut self) -> Option<&'static str> {
        self.commit();
        let step = self.future.pop()?;
        let back = self.go_to(step);
        Some(self.past.push_mut(back).name)
    }

    /// Changes to another version of the file, as a step with this `name`.
    pub fn replace(&mut self, name: &'static str, file: &[u8]) -> Result<(), Diagnostic> {
        let mut contents = Contents::read(file, self.next_id, &mut Log::default())?;
        contents.keep_ids_of(&self.contents);
        self.commit();
        let back = self.go_to(Step { name, contents });
        self.past.push(back);
        self.future.clear();
        Ok(())
    }

    fn make(&mut self, edit: &Edit, base: Contents) -> Result<Vec<Item>, Refusal> {
        let mut contents = base.clone();
        let made = edit.make(&mut contents)?;
        let step = Step { name: edit.name(), contents: base.clone() };
        self.gesture.get_or_insert(Gesture { step, base });
        self.go_to(Step { name: edit.name(), contents });
        Ok(made)
    }

    /// Gives the step that leads back.
    fn go_to(&mut self, Step { name, mut contents }: Step) -> Step {
        contents.next_id = contents.next_id.max(self.next_id);
        self.revision += u64::from(!contents.same(&self.contents));
        Step { name, contents: std::mem::replace(&mut self.contents, contents) }
    }
}
