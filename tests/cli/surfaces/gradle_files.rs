//! Gradle's build scripts, version catalogs and lock files.

use super::mock_services::collect_queried_packages;

const SETTINGS: (&str, &str) = ("settings.gradle.kts", "repositories { mavenCentral() }\ngroup = \"com.acme.shop\"\n");
const SCRIPT: &str = "val topVersion = \"1.0\"\ndependencies {\n    implementation(\"org.a:top:$topVersion\")\n    \
    testImplementation group: 'org.a', name: 'leaf', version: '2.0'\n    // api(\"org.a:unused:1.0\")\n    \
    api(\"org.a:loose:1.+\")\n    api(\"com.acme.billing:client:1.0\")\n}\n";
const CATALOG: &str = "[versions]\ntop = \"1.0\"\n[libraries]\ntop = { module = \"org.a:top\", version.ref = \"top\" }\n\
    leaf = { group = \"org.a\", name = \"leaf\", version = { strictly = \"2.0\" } }\nmanaged = \"org.a:managed\"\n";
const LOCK: &str = "# Generated.\norg.a:leaf:2.0=testRuntimeClasspath\norg.a:top:1.0=runtimeClasspath\nempty=kapt\n";
const FILES: [(&str, &str); 3] =
    [("app/build.gradle", SCRIPT), ("gradle/libs.versions.toml", CATALOG), ("app/gradle.lockfile", LOCK)];

#[test]
fn reads_exact_versions_from_each_format() {
    for (path, text) in FILES {
        for saved_text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let packages = collect_queried_packages(&[SETTINGS], &[(path, &saved_text)]);
            assert_eq!(packages, ["org.a:leaf 2.0", "org.a:top 1.0"], "{path}");
        }
    }
}

#[test]
fn sends_no_name_if_any_script_adds_an_unlisted_repository() {
    for repository in ["maven(\"https://acme.example/releases\")", "maven { url = uri(repositoryUrl) }"] {
        let convention = ("buildSrc/src/main/kotlin/common.gradle.kts", repository);
        for file in FILES {
            assert_eq!(collect_queried_packages(&[SETTINGS, convention], &[file]), [""; 0], "{repository}");
        }
    }
    assert_eq!(collect_queried_packages(&[], &FILES), [""; 0]);
}
