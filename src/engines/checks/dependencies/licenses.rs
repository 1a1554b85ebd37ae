//! Checks the licenses of added packages against those that the policy allows.

use serde_json::Value;

use super::changes::AddedPackage;
use super::client::{ApiClient, encode_path_segment};
use super::existence::build_package_path;
use super::notices::{describe_private_packages, format_package_list};
use super::package::Package;
use crate::engines::checks::CheckOutput;
use crate::engines::task::AuditContext;
use crate::syntax::data::get_array_items;

/// Adds a diagnostic to `output` for each of `packages` whose license is not allowed. A failed lookup elevates.
pub fn check_licenses(context: &AuditContext, packages: &[AddedPackage<'_>], output: &mut CheckOutput) {
    if !context.config.policy.dependencies.licenses.is_empty()
        && let Err(error) = report_disallowed_licenses(context, packages, output)
    {
        output.coverage.concerns.push(format!("licenses could not be checked: {error}"));
    }
}

fn report_disallowed_licenses(
    context: &AuditContext,
    packages: &[AddedPackage<'_>],
    output: &mut CheckOutput,
) -> Result<(), String> {
    let allowed_licenses = &context.config.policy.dependencies.licenses;
    let production_packages: Vec<_> = packages.iter().filter(|added| !added.package.is_dev).collect();
    let licenses =
        resolve_licenses(context, production_packages.iter().map(|added| (&added.package, added.is_public())))?;

    let mut unresolved_packages = Vec::new();
    for (added, license) in production_packages.into_iter().zip(licenses) {
        let Some(is_allowed) = license.as_deref().and_then(|license| allowed_licenses.satisfies(license)) else {
            unresolved_packages.push(added);
            continue;
        };
        let previous_versions = added.previous_versions.iter().map(|package| (package, added.is_public()));
        if is_allowed || resolve_licenses(context, previous_versions)?.contains(&license) {
            continue;
        }
        let message = format!(
            "{} is licensed under `{}`, which policy does not allow.",
            added.package,
            license.unwrap_or_default()
        );
        output.diagnostics.push(added.build_diagnostic("disallowed-licence", message));
    }

    let (private_packages, unknown_packages): (Vec<_>, Vec<_>) =
        unresolved_packages.into_iter().partition(|added| !added.is_public() && added.package.license.is_none());
    output.coverage.notices.extend(describe_private_packages("Licenses", &private_packages));
    if !unknown_packages.is_empty() {
        output
            .coverage
            .notices
            .push(format!("No SPDX license is known for {}.", format_package_list(&unknown_packages)));
    }
    Ok(())
}

/// Returns the license of each of `packages`: from its lock file, or else from deps.dev if its flag says it is public.
fn resolve_licenses<'a>(
    context: &AuditContext,
    packages: impl Iterator<Item = (&'a Package, bool)>,
) -> Result<Vec<Option<String>>, String> {
    let mut licenses = Vec::new();
    let mut lookup_indexes = Vec::new();
    let mut request_paths = Vec::new();
    for (index, (package, is_public)) in packages.enumerate() {
        licenses.push(package.license.clone());
        if package.license.is_none() && package.is_release() && is_public && context.permissions.full {
            lookup_indexes.push(index);
            request_paths.push(build_request_path(package));
        }
    }

    if !request_paths.is_empty() {
        let client = ApiClient::for_deps_dev()?;
        for (index, response) in lookup_indexes.into_iter().zip(client.get_all(&request_paths)?) {
            licenses[index] = parse_license(&response);
        }
    }
    Ok(licenses)
}

fn build_request_path(package: &Package) -> String {
    format!("{}/versions/{}", build_package_path(package), encode_path_segment(&package.version))
}

/// Returns the licenses in a deps.dev `response` as one SPDX expression.
fn parse_license(response: &Value) -> Option<String> {
    let licenses: Vec<_> = get_array_items(&response["licenses"]).iter().filter_map(Value::as_str).collect();
    match licenses[..] {
        [] => None,
        [license] => Some(license.to_owned()),
        // The service does not specify how several entries combine, so all must be allowed.
        _ => Some(format!("({})", licenses.join(") AND ("))),
    }
}
