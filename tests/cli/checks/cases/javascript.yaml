- name: A barrel export leads to an old query
  expected: block
  rule: sql-injection
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
    src/db/index.ts: |
      export * from './orders';
    src/db/orders.ts: |
      import { Pool } from 'pg';
      const pool = new Pool();
      export const findOrders = (city: string) => pool.query(`SELECT id FROM orders WHERE city = '${city}'`);
  head:
    src/routes.ts: |
      import { findOrders as search } from './db/index.js';
      export const listOrders = async (req, res) => res.json(await search(req.query.city));
- name: A NestJS controller calls an injected service
  expected: block
  rule: sql-injection
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
    src/service.ts: |
      import { DataSource } from 'typeorm';
      export class BookService {
        constructor(private source: DataSource) {}
        findBooks(title: string) { return this.source.query(`SELECT * FROM book WHERE title = '${title}'`); }
      }
  head:
    src/controller.ts: |
      import { Controller, Get, Query } from '@nestjs/common';
      import { BookService } from './service';
      @Controller()
      export class BookController {
        constructor(private readonly books: BookService) {}
        @Get() listBooks(@Query('title') title: string) { return this.books.findBooks(title); }
      }
- name: ParseIntPipe converts a route parameter
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/controller.ts: |
      import { Controller, Get, Param, ParseIntPipe } from '@nestjs/common';
      import { execSync } from 'node:child_process';
      @Controller()
      export class JobController {
        @Get(':id') showJob(@Param('id', ParseIntPipe) id: number) { execSync(`qstat ${id}`); }
      }
- name: A validated DTO field is a UUID
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/controller.ts: |
      import { Controller, Post, Body, ValidationPipe } from '@nestjs/common';
      import { IsUUID } from 'class-validator';
      import { execSync } from 'node:child_process';
      class JobDto { @IsUUID() id: string; }
      @Controller()
      export class JobController {
        @Post() cancelJob(@Body(new ValidationPipe()) job: JobDto) { execSync(`qdel ${job.id}`); }
      }
- name: A TypeScript cast validates nothing
  expected: block
  rule: command-injection
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/jobs.ts: |
      import { execSync } from 'node:child_process';
      export function cancelJob(req, res) {
        const { id } = req.body as { id: number };
        execSync(`qdel ${id}`);
      }
- name: A Zod schema allows only an enum and a number
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/jobs.ts: |
      import { z } from 'zod';
      import { execSync } from 'node:child_process';
      const schema = z.object({ queue: z.enum(['fast', 'slow']), id: z.number() });
      export function cancelJob(req, res) {
        const job = schema.parse(req.body);
        execSync(`qdel ${job.queue} ${job.id}`);
      }
- name: A Zod string still carries a command
  expected: block
  rule: command-injection
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/jobs.ts: |
      import { z } from 'zod';
      import { execSync } from 'node:child_process';
      const schema = z.object({ id: z.string() });
      export function cancelJob(req, res) {
        const result = schema.safeParse(req.body);
        if (result.success) execSync(`qdel ${result.data.id}`);
      }
- name: A Next.js route fetches a search parameter through a path alias
  expected: gate
  rule: request-forgery
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
    tsconfig.json: |
      {"compilerOptions": {"paths": {"@/*": ["./*"]}}}
    lib/feeds.ts: |
      export async function loadFeed(url: string) { return (await fetch(url)).json(); }
  head:
    app/api/feed/route.ts: |
      import { loadFeed } from '@/lib/feeds';
      export async function GET(request: Request) {
        const { searchParams } = new URL(request.url);
        return Response.json(await loadFeed(searchParams.get('url')!));
      }
- name: A Next.js server action reaches an unsafe Prisma query
  expected: block
  rule: sql-injection
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    app/actions.ts: |
      'use server';
      import { PrismaClient } from '@prisma/client';
      const prisma = new PrismaClient();
      export async function deleteBook(form: FormData) {
        await prisma.$executeRawUnsafe(`DELETE FROM book WHERE title = '${form.get('title')}'`);
      }
- name: A Prisma tagged template binds its values
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/books.js: |
      import { PrismaClient } from '@prisma/client';
      const prisma = new PrismaClient();
      export const listBooks = async (req, res) => res.json(await prisma.$queryRaw`SELECT * FROM book WHERE title = ${req.query.title}`);
- name: A Next.js page renders a search parameter as HTML
  expected: gate
  rule: cross-site-scripting
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    app/search/page.tsx: |
      export default async function Page({ searchParams }) {
        const { query } = await searchParams;
        return <h1 dangerouslySetInnerHTML={{ __html: query }} />;
      }
- name: Koa responds with HTML built from the query
  expected: gate
  rule: cross-site-scripting
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/server.js: |
      import Koa from 'koa';
      new Koa().use(async (ctx) => { ctx.body = `<h1>${ctx.query.title}</h1>`; });
- name: Koa responds with a JSON object
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/server.js: |
      import Koa from 'koa';
      new Koa().use(async (ctx) => { ctx.body = { title: ctx.query.title }; });
- name: Express sends an object as JSON
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/echo.js: |
      export function echoTitle(req, res) { res.send({ title: req.query.title }); }
- name: A Socket.IO message reaches a promisified exec
  expected: block
  rule: command-injection
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/socket.js: |
      const { Server } = require('socket.io');
      const run = require('util').promisify(require('child_process').exec);
      new Server().on('connection', (client) => {
        client.on('tail', async ({ file }) => { await run('tail ' + file); });
      });
- name: A promise resolves with request input
  expected: gate
  rule: path-traversal
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/files.js: |
      import fs from 'node:fs/promises';
      const getName = (req) => new Promise((resolve) => resolve(req.query.name));
      export function deleteFile(req, res) { getName(req).then((name) => fs.unlink(`/srv/files/${name}`)); }
- name: basename confines a filename
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/files.js: |
      import path from 'node:path';
      const resolveFile = (name) => path.join('/srv/files', path.basename(name));
      export function sendReport(req, res) { res.sendFile(resolveFile(req.query.name)); }
- name: sendFile confines a name to its root option
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/files.js: |
      export function sendReport(req, res) { res.sendFile(req.params.name, { root: '/srv/files' }); }
- name: A helper checks a resolved path against its root
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/files.js: |
      import path from 'node:path';
      const ROOT = '/srv/files';
      function resolveFile(name) {
        const file = path.resolve(ROOT, name);
        if (!file.startsWith(ROOT + path.sep)) throw new Error('name is outside ROOT');
        return file;
      }
      export function sendReport(req, res) { res.sendFile(resolveFile(req.query.name)); }
- name: path.relative confines a path
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/files.js: |
      import path from 'node:path';
      export function sendReport(req, res) {
        const file = path.resolve('/srv/files', req.query.name);
        const relative = path.relative('/srv/files', file);
        if (relative.startsWith('..') || path.isAbsolute(relative)) return res.sendStatus(403);
        res.sendFile(file);
      }
- name: Removing parent segments once is no sanitizer
  expected: gate
  rule: path-traversal
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/files.js: |
      export function sendReport(req, res) { res.sendFile('/srv/files/' + req.query.name.replace(/\.\.\//g, '')); }
- name: A zip entry's name is written without a check
  expected: gate
  rule: path-traversal
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/archives.js: |
      import AdmZip from 'adm-zip';
      import fs from 'node:fs';
      export function importArchive(req, res) {
        new AdmZip(req.file.buffer).getEntries().forEach((entry) => fs.writeFileSync('/srv/import/' + entry.entryName, entry.getData()));
      }
- name: A helper stops escaping HTML
  expected: gate
  rule: cross-site-scripting
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
    src/page.js: |
      const { formatTitle } = require('./format');
      exports.showPage = (req, res) => res.send('<h1>' + formatTitle(req.query.title) + '</h1>');
  base:
    src/format.js: |
      const escapeHtml = require('escape-html');
      module.exports = { formatTitle: (title) => escapeHtml(title) };
  head:
    src/format.js: |
      module.exports = { formatTitle: (title) => title.trim() };
- name: A project function escapes HTML with a lookup table
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/page.js: |
      const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
      const encodeText = (text) => String(text).replace(/[&<>"']/g, (character) => ENTITIES[character]);
      export const showPage = (req, res) => res.send(`<h1>${encodeText(req.query.title)}</h1>`);
- name: A leading slash check allows a protocol-relative redirect
  expected: gate
  rule: open-redirect
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/login.js: |
      export function finishLogin(req, res) {
        const { next } = req.query;
        res.redirect(next.startsWith('/') ? next : '/');
      }
- name: A redirect has a fixed path prefix
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/login.js: |
      export function showBook(req, res) { res.redirect(`/books/${req.params.id}`); }
- name: An axios instance fetches a URL from its options
  expected: gate
  rule: request-forgery
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/hooks.js: |
      import axios from 'axios';
      const client = axios.create({ timeout: 5000 });
      const sendHook = (options) => client.request({ method: 'POST', ...options });
      export async function testHook(req, res) { await sendHook({ url: req.body.url }); }
- name: A parsed URL's host is in an allowlist
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/hooks.js: |
      const HOSTS = new Set(['hooks.example.com']);
      export async function testHook(req, res) {
        const url = new URL(req.body.url);
        if (!HOSTS.has(url.hostname)) return res.sendStatus(400);
        await fetch(url, { redirect: 'error' });
      }
- name: A substring check on a URL is no guard
  expected: gate
  rule: request-forgery
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/hooks.js: |
      export async function testHook(req, res) {
        const { url } = req.body;
        if (!url.includes('hooks.example.com')) return res.sendStatus(400);
        await fetch(url);
      }
- name: A helper pushes a clause into its argument
  expected: block
  rule: sql-injection
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/books.js: |
      import knex from 'knex';
      const db = knex({ client: 'pg' });
      function addClause(clauses, title) { clauses.push(`title = '${title}'`); }
      export async function listBooks(req, res) {
        const clauses = [];
        addClause(clauses, req.query.title);
        res.json(await db('book').whereRaw(clauses.join(' AND ')));
      }
- name: A helper returns constant SQL with separate values
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/books.js: |
      import { Pool } from 'pg';
      const pool = new Pool();
      function buildFilter(title) {
        const values = [title];
        return { sql: `title = $${values.length}`, values };
      }
      export async function listBooks(req, res) {
        const { sql, values } = buildFilter(req.query.title);
        res.json(await pool.query({ text: `SELECT * FROM book WHERE ${sql}`, values }));
      }
- name: A subclass passes input to its base constructor
  expected: block
  rule: command-injection
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
    src/task.js: |
      import { execSync } from 'node:child_process';
      export default class Task {
        #command;
        constructor(command) { this.#command = command; }
        runCommand() { execSync(this.#command); }
      }
  head:
    src/clone.js: |
      import Task from './task.js';
      class CloneTask extends Task { constructor(url) { super(`git clone ${url}`); } }
      export function startClone(req, res) { new CloneTask(req.body.url).runCommand(); }
- name: An application helper has only constant callers
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/git.js: |
      import { execSync } from 'node:child_process';
      export const runGit = (command) => execSync(`git ${command}`);
      export const getRevision = () => runGit('rev-parse HEAD');
- name: A published function passes its parameter to a shell
  expected: gate
  rule: command-injection
  unchanged:
    package.json: |
      {"name": "thumbs", "version": "1.0.0", "main": "index.js"}
  head:
    index.js: |
      const { exec } = require('child_process');
      module.exports = function resizeImage(file, callback) { exec('mogrify ' + file, callback); };
- name: An assertion helper checks an anchored pattern
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/git.js: |
      import { execSync } from 'node:child_process';
      function assertHash(hash) { if (!/^[0-9a-f]{40}$/.test(hash)) throw new Error('hash is invalid'); }
      export function showCommit(req, res) {
        assertHash(req.params.hash);
        execSync(`git show ${req.params.hash}`);
      }
- name: A failed guard responds without returning
  expected: block
  rule: command-injection
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/git.js: |
      import { execSync } from 'node:child_process';
      export function showCommit(req, res) {
        const { hash } = req.params;
        if (!/^[0-9a-f]{40}$/.test(hash)) res.sendStatus(400);
        execSync(`git show ${hash}`);
      }
- name: Every element is converted to a number
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/jobs.js: |
      import { execSync } from 'node:child_process';
      export function cancelJobs(req, res) { execSync('qdel ' + req.query.ids.split(',').map(Number).join(' ')); }
- name: Every element matches an anchored pattern
  expected: approve
  unchanged:
    package.json: |
      {"name": "shop", "private": true}
  head:
    src/jobs.js: |
      import { execSync } from 'node:child_process';
      export function cancelJobs(req, res) {
        const ids = req.query.ids.split(',');
        if (!ids.every((id) => /^\d+$/.test(id))) return res.sendStatus(400);
        execSync('qdel ' + ids.join(' '));
      }
