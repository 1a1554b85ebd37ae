- name: A controller passes a parameter to an old scope
  expected: block
  rule: sql-injection
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
    app/models/book.rb: |
      class Book < ApplicationRecord
        scope :titled, ->(title) { where("title = '#{title}'") }
      end
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def index = Book.titled(params[:title])
      end
- name: A scope binds its argument
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/models/book.rb: |
      class Book < ApplicationRecord
        scope :titled, ->(title) { where("title LIKE ?", "%#{title}%") }
      end
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def index = Book.titled(params[:title])
      end
- name: A class method is called on an association
  expected: block
  rule: sql-injection
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
    app/models/book.rb: |
      class Book < ApplicationRecord
        def self.search_titles(title) = where("title = '#{title}'")
      end
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def index = current_user.books.search_titles(params[:title])
      end
- name: A service object inherits its call method
  expected: block
  rule: command-injection
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
    app/services/application_service.rb: |
      class ApplicationService
        def self.call(...) = new(...).call
      end
    app/services/clone_service.rb: |
      class CloneService < ApplicationService
        attr_reader :url
        def initialize(url:)
          @url = url
        end
        def call = system("git clone #{url}")
      end
  head:
    app/controllers/imports_controller.rb: |
      class ImportsController < ApplicationController
        def create = CloneService.call(url: params[:url])
      end
- name: A before_action stores a path
  expected: gate
  rule: path-traversal
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/reports_controller.rb: |
      class ReportsController < ApplicationController
        before_action :set_path
        def show = send_file(@path)
        private
        def set_path
          @path = Rails.root.join("reports", params[:name])
        end
      end
- name: A before_action rejects names outside an allowlist
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/reports_controller.rb: |
      class ReportsController < ApplicationController
        before_action :check_name
        def show = send_file("/srv/reports/#{params[:name]}")
        private
        def check_name
          head :not_found unless %w[daily weekly].include?(params[:name])
        end
      end
- name: File.basename confines a filename
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/reports_controller.rb: |
      class ReportsController < ApplicationController
        def show = send_file(File.join("/srv/reports", File.basename(params[:name])))
      end
- name: An expanded path is checked against its root
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/reports_controller.rb: |
      class ReportsController < ApplicationController
        def show
          path = File.expand_path(params[:name], "/srv/reports")
          return head :forbidden unless path.start_with?("/srv/reports/")
          send_file path
        end
      end
- name: A concern reads the sort parameter
  expected: gate
  rule: sql-injection
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
    app/controllers/concerns/sorting.rb: |
      module Sorting
        extend ActiveSupport::Concern
        def sort_clause = Arel.sql("#{params[:sort]} DESC")
      end
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        include Sorting
        def index = Book.order(sort_clause)
      end
- name: presence_in restricts the sort column
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def index = Book.order(Arel.sql("#{params[:sort].presence_in(%w[title year]) || 'id'} DESC"))
      end
- name: A frozen hash maps input to constant SQL
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        ORDERS = { "new" => "year DESC" }.freeze
        def index = Book.order(ORDERS.fetch(params[:sort], "id"))
      end
- name: Hash conditions are bound
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def index = Book.where(title: params[:title]).where.not(year: params[:year])
      end
- name: Permitted parameters are hash conditions
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def index = Book.where(filter_params)
        private
        def filter_params = params.permit(:title, :year)
      end
- name: A permitted parameter is interpolated into SQL
  expected: block
  rule: sql-injection
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def index = Book.find_by_sql("SELECT * FROM books WHERE title = '#{book_params[:title]}'")
        private
        def book_params = params.expect(book: [:title])
      end
- name: Array conditions bind their values
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def index = Book.find_by_sql(["SELECT * FROM books WHERE title = ?", params[:title]])
      end
- name: The connection quotes a value
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def index = Book.where("title = #{Book.connection.quote(params[:title])}")
      end
- name: Each identifier is converted to an integer
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def index = Book.where("id IN (#{params[:ids].map(&:to_i).join(',')})")
      end
- name: Line anchors do not validate a whole value
  expected: block
  rule: command-injection
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/commits_controller.rb: |
      class CommitsController < ApplicationController
        def show
          revision = params[:revision]
          return head :bad_request unless revision =~ /^\h+$/
          `git show #{revision}`
        end
      end
- name: String anchors validate a whole value
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/commits_controller.rb: |
      class CommitsController < ApplicationController
        REVISION = /\A\h+\z/
        def show
          revision = params[:revision]
          return head :bad_request unless REVISION.match?(revision)
          `git show #{revision}`
        end
      end
- name: A case statement restricts a value
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/units_controller.rb: |
      class UnitsController < ApplicationController
        def update
          unit = params[:unit]
          case unit
          when "web", "worker" then system("systemctl restart #{unit}")
          end
        end
      end
- name: A helper stops escaping shell arguments
  expected: block
  rule: command-injection
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
    app/controllers/logs_controller.rb: |
      class LogsController < ApplicationController
        def show = system("tail #{Shell.format_argument(params[:file])}")
      end
  base:
    app/lib/shell.rb: |
      module Shell
        module_function
        def format_argument(value) = Shellwords.escape(value)
      end
  head:
    app/lib/shell.rb: |
      module Shell
        module_function
        def format_argument(value) = value.strip
      end
- name: An argument list uses no shell
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/logs_controller.rb: |
      class LogsController < ApplicationController
        def show = Open3.capture2("grep", "-F", "--", params[:text], "/srv/app.log")
      end
- name: An Active Job receives a parameter
  expected: block
  rule: command-injection
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
    app/jobs/clone_job.rb: |
      class CloneJob < ApplicationJob
        def perform(url) = system("git clone #{url}")
      end
  head:
    app/controllers/imports_controller.rb: |
      class ImportsController < ApplicationController
        def create = CloneJob.perform_later(params[:url])
      end
- name: A client class fetches a submitted URL
  expected: gate
  rule: request-forgery
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
    app/lib/feeds/client.rb: |
      module Feeds
        class Client
          class << self
            def fetch_feed(url) = Net::HTTP.get(URI.parse(url))
          end
        end
      end
  head:
    app/controllers/feeds_controller.rb: |
      class FeedsController < ApplicationController
        def create = Feeds::Client.fetch_feed(params[:url])
      end
- name: A Faraday connection uses a submitted URL
  expected: gate
  rule: request-forgery
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/feeds_controller.rb: |
      class FeedsController < ApplicationController
        def create = Faraday.new(url: params[:url]).get("/feed")
      end
- name: A parsed host is in an allowlist
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/feeds_controller.rb: |
      class FeedsController < ApplicationController
        def create
          uri = URI.parse(params[:url])
          return head :forbidden unless %w[feeds.example.com].include?(uri.host)
          Net::HTTP.get(uri)
        end
      end
- name: Input reaches only the query of a fixed URL
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/feeds_controller.rb: |
      class FeedsController < ApplicationController
        def index = HTTParty.get("https://feeds.example.com/search", query: { text: params[:text] })
      end
- name: A redirect allows other hosts
  expected: gate
  rule: open-redirect
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/sessions_controller.rb: |
      class SessionsController < ApplicationController
        def create = redirect_to(params[:next] || root_path, allow_other_host: true)
      end
- name: A route helper builds a local redirect
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def create = redirect_to(books_path(title: params[:title]))
      end
- name: A redirect targets a created record
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/books_controller.rb: |
      class BooksController < ApplicationController
        def create
          @book = Book.create!(params.permit(:title))
          redirect_to @book
        end
      end
- name: A Sinatra route returns interpolated HTML
  expected: gate
  rule: cross-site-scripting
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app.rb: |
      require "sinatra"
      get "/greet" do
        "<h1>#{params[:name]}</h1>"
      end
- name: A Sinatra helper escapes HTML
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app.rb: |
      require "sinatra"
      helpers do
        def encode_text(text) = Rack::Utils.escape_html(text)
      end
      get "/greet" do
        "<h1>#{encode_text(params[:name])}</h1>"
      end
- name: A Sinatra block parameter reaches a shell
  expected: block
  rule: command-injection
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app.rb: |
      require "sinatra"
      post "/units/:name" do |name|
        system("systemctl restart #{name}")
      end
- name: A zip entry's name is written without a check
  expected: gate
  rule: path-traversal
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/imports_controller.rb: |
      class ImportsController < ApplicationController
        def create
          Zip::File.open_buffer(params[:archive].read) do |archive|
            archive.each { |entry| File.binwrite(File.join("/srv/import", entry.name), entry.get_input_stream.read) }
          end
        end
      end
- name: An upload's temporary path is chosen by the server
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/imports_controller.rb: |
      class ImportsController < ApplicationController
        def create = File.read(params.require(:upload).tempfile.path)
      end
- name: A helper yields each submitted name
  expected: block
  rule: command-injection
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/controllers/units_controller.rb: |
      class UnitsController < ApplicationController
        def update
          each_name { |name| system("systemctl restart #{name}") }
        end
        private
        def each_name
          params[:names].split(",").each { |name| yield name }
        end
      end
- name: An application helper has only constant callers
  expected: approve
  unchanged:
    Gemfile: |
      source "https://rubygems.org"
      gem "rails"
  head:
    app/lib/tables.rb: |
      class Tables
        def self.clear_table(table) = ActiveRecord::Base.connection.execute("DELETE FROM #{table}")
        def self.clear_caches = %w[pages tiles].each { |table| clear_table(table) }
      end
- name: A gem's public method passes its parameter to a shell
  expected: gate
  rule: command-injection
  unchanged:
    thumbs.gemspec: |
      Gem::Specification.new { |spec| spec.name = "thumbs" }
  head:
    lib/thumbs.rb: |
      module Thumbs
        def self.resize_image(file) = system("mogrify #{file}")
      end
