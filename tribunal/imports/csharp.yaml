# What the import check knows about NuGet packages. `src/analysis/index/imports/packages.rs` explains each key.
# A package is known by the first segment of its namespace.
# `standard` also has the packages that so many others depend on that a project rarely references them.
standard: >
  System Microsoft Windows WinRT Mono Android AndroidX Java Javax Foundation UIKit AppKit ObjCRuntime CoreGraphics Unity
  UnityEditor UnityEngine TMPro Godot Aspire Projects Azure Castle Google Humanizer JetBrains Newtonsoft Org Polly
manifests: ["*.csproj"]
supplements: ["*.props", "*.targets", "*.fsproj", "*.vbproj", packages.config, packages.lock.json, paket.dependencies, paket.lock]
providers:
  Amazon: AWSSDK
  MimeKit: MailKit
  MySqlConnector: Pomelo
  NJsonSchema: NSwag
  RabbitMQ: MassTransit
  ReactiveUI: Avalonia
  Renci: SSH.NET
  SQLitePCL: Sqlite
  SkiaSharp: Avalonia
  StackExchange: StackExchangeRedis
  ICSharpCode: SharpZipLib
