//! Decides whether an access uses a changed method, from its receiver's type or else from names.

use std::cell::OnceCell;

use super::changes::ChangedMethod;
use super::edits;
use super::mentions::{MemberAccess, MemberDeclaration};
use crate::analysis::index::{Feature, Symbol, SymbolKind, find_word, has_feature};
use crate::analysis::taint::{Category, ClassRef, FileRef, FunctionRef, Library, Receiver, TypeResolver};
use crate::change::{Change, Role};
use crate::text::is_compound_name;
use crate::verdict::{LineRange, Side};

#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// The receiver's type has the method on base, and nothing supplies it on head.
    Certain,
    /// The receiver's type, or part of its hierarchy, is unknown.
    Likely,
}

/// Judges the accesses of one changed method.
pub struct MethodJudge<'j, 'a> {
    change: &'j Change,
    base: &'j mut TypeResolver<'a>,
    head: &'j mut TypeResolver<'a>,
    method: &'a ChangedMethod,
    /// The method's type on base and on head. The latter is `None` if its file was deleted.
    old_owner: ClassRef<'a>,
    new_owner: Option<ClassRef<'a>>,
    /// The declarations on head that have the method's name, other than those of changed methods.
    namesakes: Vec<&'j MemberDeclaration<'a>>,
    is_renamed: bool,
    is_library_name: bool,
    may_be_redeclared: OnceCell<bool>,
}

impl<'j, 'a> MethodJudge<'j, 'a> {
    pub fn new(
        change: &'j Change,
        [base, head]: [&'j mut TypeResolver<'a>; 2],
        method: &'a ChangedMethod,
        namesakes: Vec<&'j MemberDeclaration<'a>>,
    ) -> Option<Self> {
        let name = &*method.old.name;
        let old_file = base.load_file(&method.old.path)?;
        let new_file = head.load_file(&change.find_file(&method.old.path)?.path);
        let old_function = old_file
            .find_functions(name)
            .map(|(id, _)| FunctionRef { file: old_file, id })
            .find(|function| declares(*function, &method.old));
        let owner_name =
            old_function.and_then(FunctionRef::get_owner).map_or(&*method.old_owner.name, |owner| owner.name);
        Some(Self {
            change,
            base,
            head,
            method,
            old_owner: ClassRef { file: old_file, name: owner_name },
            new_owner: new_file.map(|file| ClassRef { file, name: owner_name }),
            namesakes,
            is_renamed: method.new.is_none()
                && old_function.zip(new_file).is_some_and(|(old, file)| edits::is_renamed(old, file)),
            is_library_name: [Category::LibraryMembers, Category::CollectionMembers]
                .into_iter()
                .any(|category| Library::for_file(old_file).has_name(category, &[name]))
                || old_file.adapter.get_grammar().is_universal_member(name),
            may_be_redeclared: OnceCell::new(),
        })
    }

    pub fn judge_access(&mut self, access: &MemberAccess<'a>) -> Option<Evidence> {
        let (class, may_be_wrapped) =
            match self.head.infer_receiver(access.file, access.function, access.span, access.name) {
                Receiver::External => return None,
                Receiver::Unknown => return self.judge_by_name(access),
                Receiver::Instance { class, may_be_wrapped } => (class, may_be_wrapped),
                // The first argument is the receiver, so the count differs.
                Receiver::Class(_) if self.method.new.is_some() && self.method.old.signatures[0].has_receiver => {
                    return None;
                }
                Receiver::Class(class) => (class, false),
            };
        let is_wrapper_member = |category| Library::for_file(class.file).has_name(category, &[access.name]);
        if may_be_wrapped && [Category::CollectionMembers, Category::Queries].into_iter().any(is_wrapper_member) {
            return None;
        }

        let new_methods = self.head.find_methods(class, access.name);
        let is_resolved = |new: &Symbol| new_methods.iter().any(|function| declares(*function, new));
        match (&self.method.new, new_methods.first()) {
            (Some(new), _) if is_resolved(new) => self.judge_arguments(access, class, &new_methods),
            (_, Some(declaration)) => self.judge_interface_call(access, *declaration),
            (None, None) if self.had_method(class) => self.judge_removal(access, class, may_be_wrapped),
            (Some(_), None) if self.had_method(class) => self.judge_arguments(access, class, &[]),
            (_, None) => self.judge_by_name(access),
        }
    }

    /// Judges a call that resolves to `overloads` of `class`, whose parameters it no longer fits.
    fn judge_arguments(
        &mut self,
        access: &MemberAccess<'a>,
        class: ClassRef<'a>,
        overloads: &[FunctionRef<'a>],
    ) -> Option<Evidence> {
        let is_static = |overload: &FunctionRef<'a>| overload.get_function().is_static;
        if Library::for_file(class.file).has_uniform_access
            && overloads.iter().any(is_static)
            && !overloads.iter().all(is_static)
        {
            return None;
        }
        let (lineage, is_open) = self.head.list_lineage(class);
        if has_feature(&class.file.path, Feature::InheritedOverloads) {
            let takes_arguments = |function: &FunctionRef<'a>| {
                access.arguments.as_ref().is_some_and(|arguments| {
                    function.get_function().parameters.len() == arguments.positional_count + arguments.keywords.len()
                })
            };
            let has_overload =
                lineage.iter().any(|class| self.head.find_methods(*class, access.name).iter().any(takes_arguments));
            if has_overload
                || is_open && self.is_library_name
                || self.namesakes.iter().any(|namesake| namesake.owner.is_none())
            {
                return None;
            }
            return Some(if is_open { Evidence::Likely } else { Evidence::Certain });
        }
        Some(if self.may_have_other_type(access) { Evidence::Likely } else { Evidence::Certain })
    }

    /// Judges an access on `class`, which had the method on base and does not have it on head.
    fn judge_removal(
        &mut self,
        access: &MemberAccess<'a>,
        class: ClassRef<'a>,
        may_be_wrapped: bool,
    ) -> Option<Evidence> {
        if self.may_be_supplied(access, class) {
            return None;
        }
        let has_dynamic_members = self.method.new_owner.as_ref().is_some_and(|owner| owner.is_dynamic);
        let is_open = self.head.list_lineage(class).1 || has_dynamic_members;
        let is_hook = self.is_library_name && self.method.old.is_override;
        if is_open && (is_hook || !self.is_renamed && (self.is_library_name || self.may_be_generated())) {
            return None;
        }
        let is_ambiguous = self.may_have_other_type(access)
            || may_be_wrapped && self.namesakes.iter().any(|namesake| namesake.file.id == class.file.id);
        let is_missing = !is_open || self.is_renamed && !self.method.old.is_override && !self.is_library_name;
        Some(if is_missing && !is_ambiguous { Evidence::Certain } else { Evidence::Likely })
    }

    /// Judges a call of `declaration`, if that is an abstract method which the changed method implemented.
    fn judge_interface_call(&mut self, access: &MemberAccess<'a>, declaration: FunctionRef<'a>) -> Option<Evidence> {
        let is_abstract = |function: &FunctionRef<'a>| function.get_function().blocks.is_empty();
        let interface = declaration.get_owner().filter(|_| is_abstract(&declaration))?;
        let owner = self.new_owner?;
        if self.base.find_methods(self.old_owner, access.name).iter().all(is_abstract) {
            return None;
        }

        let is_implemented = if Library::for_file(owner.file).has_structural_interfaces {
            let old_file = self.load_base_file(interface.file)?;
            let functions =
                old_file.ir.functions.iter().filter(|function| function.owner.as_deref() == Some(interface.name));
            let names: Vec<_> = functions.filter_map(|function| function.name.as_deref()).collect();
            // One common name does not show that the type is used as the interface.
            names.contains(&access.name)
                && (names.len() > 1 || !self.is_library_name)
                && names.iter().all(|name| {
                    !self.base.find_methods(self.old_owner, name).is_empty()
                        && (*name == access.name || !self.head.find_methods(owner, name).is_empty())
                })
        } else {
            self.head.list_lineage(owner).0.iter().any(|base| base.get_key() == interface.get_key())
        };
        let is_replaced = self.method.new.is_none()
            && (!self.head.find_methods(owner, access.name).iter().all(is_abstract)
                || !self.is_renamed && (self.head.list_lineage(owner).1 || self.is_redeclared()));
        (is_implemented && !is_replaced).then_some(Evidence::Likely)
    }

    /// Judges an access whose receiver has an unknown type.
    fn judge_by_name(&mut self, access: &MemberAccess<'a>) -> Option<Evidence> {
        let is_stored_data =
            !access.is_call && !access.file.is_template && self.method.old.kind == SymbolKind::Function;
        // The author of a new line has seen that the method is gone.
        let is_edited = self.is_changed(access.file, LineRange::from_line(access.get_line()));
        let owner = self.new_owner.filter(|_| !is_stored_data && !is_edited)?;
        let is_open = self.head.list_lineage(owner).1;
        if is_open && (self.is_library_name || self.method.old.is_override) {
            return None;
        }
        if self.method.new.is_none() {
            let is_inherited = !self.head.find_methods(owner, access.name).is_empty();
            if is_inherited || self.may_be_supplied(access, owner) || !self.is_renamed && self.may_be_generated() {
                return None;
            }
        }

        let is_named_after = |type_name: &str| fold_name(access.receiver_name).ends_with(&fold_name(type_name));
        let namesakes = self.list_namesakes(access);
        if is_named_after(owner.name) {
            let is_better_match = |name: &str| name.len() >= owner.name.len() && is_named_after(name);
            return (!namesakes.iter().any(|namesake| namesake.owner.is_some_and(is_better_match)))
                .then_some(Evidence::Likely);
        }
        let is_distinctive = is_compound_name(access.name)
            || find_word(&access.file.source, owner.name).next().is_some()
            || !edits::has_updated_uses(self.change, access.name) && (self.is_renamed || self.method.new.is_some());
        (namesakes.is_empty() && !self.is_library_name && is_distinctive).then_some(Evidence::Likely)
    }

    /// Returns true if `class` declares or inherits the method on base.
    fn had_method(&mut self, class: ClassRef<'a>) -> bool {
        let Some(file) = self.load_base_file(class.file) else { return false };
        let old_class = ClassRef { file, ..class };
        match &*self.base.find_methods(old_class, &self.method.old.name) {
            // The IR omits some signatures, and does not link every block of methods to its type.
            [] => self.base.list_lineage(old_class).0.iter().any(|base| base.get_key() == self.old_owner.get_key()),
            overloads => overloads.iter().any(|overload| declares(*overload, &self.method.old)),
        }
    }

    /// Returns true if a declaration on head may give `class` the member of `access`.
    fn may_be_supplied(&mut self, access: &MemberAccess<'a>, class: ClassRef<'a>) -> bool {
        let (lineage, _) = self.head.list_lineage(class);
        let supplies_member = |class: &ClassRef<'a>| {
            let library = Library::for_file(class.file);
            let build_key = |name: &str| class.file.adapter.build_member_key(name, true, true);
            let access_key = build_key(access.name);
            let methods =
                class.file.ir.functions.iter().filter(|function| function.owner.as_deref() == Some(class.name));
            methods.filter_map(|method| method.name.as_deref()).any(|name| {
                // PHP ignores the case of a method's name.
                let is_equivalent = name != access.name && build_key(name) == access_key;
                is_equivalent || !self.is_renamed && library.has_name(Category::MemberFallbacks, &[name])
            })
        };
        if lineage.iter().any(supplies_member) {
            return true;
        }

        let is_type_checked = has_feature(&class.file.path, Feature::CheckedReceivers)
            || self.method.old_owner.kind == SymbolKind::Interface;
        self.list_namesakes(access).into_iter().filter(|namesake| namesake.may_be_called).any(|namesake| {
            let is_new = self.is_changed(namesake.file, namesake.file.get_lines(namesake.span));
            let Some(name) = namesake.owner else {
                let is_in_lineage = lineage.iter().any(|class| class.file.id == namesake.file.id);
                return is_new || is_in_lineage && !self.is_renamed;
            };
            let is_subclass = |head: &mut TypeResolver<'a>| {
                head.list_lineage(ClassRef { file: namesake.file, name })
                    .0
                    .iter()
                    .any(|base| base.get_key() == class.get_key())
            };
            lineage
                .iter()
                .any(|class| class.name == name || is_new && find_word(&class.file.source, name).next().is_some())
                || !is_type_checked && is_subclass(self.head)
        })
    }

    /// Returns true if a library may supply the removed method, by inheritance or from a declaration of the project.
    fn may_be_generated(&self) -> bool {
        let name = &self.method.old.name;
        let property = ["get", "set", "is"].iter().find_map(|prefix| name.strip_prefix(prefix));
        let is_accessor = self.new_owner.zip(property).is_some_and(|(owner, property)| {
            let mut fields = owner.file.ir.classes.iter().flat_map(|class| &class.fields);
            fields.any(|field| field.name.eq_ignore_ascii_case(property))
        });
        let is_column = self.namesakes.iter().any(|namesake| namesake.owner.is_none() && namesake.may_be_called);
        let has_generator = self.method.new_owner.as_ref().is_some_and(|owner| owner.is_dynamic);
        self.method.old.is_override || is_accessor && has_generator || is_column || self.is_redeclared()
    }

    fn is_redeclared(&self) -> bool {
        *self.may_be_redeclared.get_or_init(|| edits::may_be_redeclared(self.change, &self.method.old.name))
    }

    /// Returns true if the receiver of `access` may have another type than the inferred one.
    fn may_have_other_type(&self, access: &MemberAccess<'a>) -> bool {
        // A block may run with another implicit receiver.
        let is_in_block = access.receiver_name.is_empty() && access.file.ir.functions[access.function].name.is_none();
        // A test may narrow the receiver to another type that the file names.
        let mut owners = self.namesakes.iter().filter_map(|namesake| namesake.owner);
        is_in_block
            || !has_feature(&access.file.path, Feature::CheckedReceivers)
                && owners.any(|owner| find_word(&access.file.source, owner).next().is_some())
    }

    /// Returns the namesakes that `access` can refer to. Product code cannot use those in tests.
    fn list_namesakes(&self, access: &MemberAccess<'a>) -> Vec<&'j MemberDeclaration<'a>> {
        let is_test = |file: FileRef<'a>| self.change.get_role(&file.path) == Role::Test;
        let is_usable = |namesake: &&MemberDeclaration<'a>| {
            (namesake.may_be_called || !access.is_call || access.file.is_template)
                && (is_test(access.file) || !is_test(namesake.file))
        };
        self.namesakes.iter().copied().filter(is_usable).collect()
    }

    fn is_changed(&self, file: FileRef<'a>, lines: LineRange) -> bool {
        self.change.find_file(&file.path).is_some_and(|file| file.changes_lines(Side::Head, lines))
    }

    fn load_base_file(&mut self, head_file: FileRef<'a>) -> Option<FileRef<'a>> {
        self.base.load_file(
            self.change.find_file(&head_file.path).map_or(&head_file.path, |file| file.get_path_on(Side::Base)),
        )
    }
}

/// Returns true if `function` is the declaration of `symbol`, or of its first overload.
fn declares(function: FunctionRef<'_>, symbol: &Symbol) -> bool {
    let lines = function.file.get_lines(function.get_function().span);
    function.file.path == symbol.path && (lines.start..=lines.end).contains(&symbol.line)
}

fn fold_name(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
